import { bindTouch } from "./touch.js";
export function bindControls(context, shortcuts) {
const { stage, canvas, signal, session } = context;
const touch = bindTouch(context);
const held = new Set();
const within = ( event,  selector) =>
(event.target).closest(selector);
let isOffScreen = false;
const watcher = new IntersectionObserver((entries) => {
if (isOffScreen !== (isOffScreen = !entries.at(-1)?.isIntersecting)) sync();
});
signal.addEventListener("abort", () => watcher.disconnect());
function release() {
held.clear();
touch.release();
session()?.release();
}
function sync() {
release();
session()?.set_hidden(document.hidden || isOffScreen);
session()?.set_focused(canvas.matches(":focus"));
}
stage.addEventListener("keydown", (event) => {
const { code } = event;
if (event.metaKey) release();
if (event.ctrlKey || event.metaKey || event.altKey || within(event, "input") || stage.matches(".veiled")) return;
if (event.target !== canvas && /Space|Enter/.test(code)) return;
const shortcut = shortcuts[code.replace("Numpad", "")];
if (held.has(code) || session()?.key(code, true)) held.add(code);
else if (!shortcut) return;
else if (!event.repeat) shortcut();
event.preventDefault();
});
stage.addEventListener("keyup", ({ code }) => held.delete(code) && session()?.key(code, false));
stage.addEventListener("focusout", release);
canvas.onfocus = canvas.onblur = ({ type }) => session()?.set_focused(type === "focus");
document.addEventListener("visibilitychange", sync, { signal });
stage.addEventListener("mousedown", (event) => {
if (within(event, "input, label, .veil")) return;
event.preventDefault();
canvas.focus({ preventScroll: true });
});
canvas.onpointerdown = canvas.onpointermove = canvas.onpointerup = canvas.onpointercancel = (event) => {
if (event.pointerType !== "mouse") return;
if (event.type === "pointerdown") canvas.setPointerCapture(event.pointerId);
session()?.pointer(event.offsetX - canvas.clientWidth / 2, event.offsetY - canvas.clientHeight / 2, !!(event.buttons & 1));
};
return { sync, restOffScreen: () => watcher.observe(stage) };
}