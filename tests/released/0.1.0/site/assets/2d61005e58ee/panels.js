const MODULES = {
levels: () => import("./levels-panel.js"),
net: () => import("./net-panel.js"),
people: () => import("./people-panel.js"),
rankings: () => import("./rankings-panel.js"),
world: () => import("./world-panel.js"),
};
export function createPanels(context, tools, standing) {
const panels = new Map();
let current = null;
async function refresh() {
for (const [name, loading] of panels) {
const panel = await loading;
if (!panel) continue;
panel.element.hidden = name !== current;
tools[name].ariaExpanded = `${name === current}`;
panel.refresh?.();
}
}
function show(name, open = name !== current) {
current = open ? name : null;
context.net.open = current === "net";
context.applyNet();
if (open) context.freeMouse?.();
if (!panels.has(name)) panels.set(name, MODULES[name]().then((module) => module.createPanel(context, () => show(name, false), standing), context.stale));
refresh();
}
return { show, refresh };
}