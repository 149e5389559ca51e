const VERSION = 1;
const DEFAULTS = { seat: { name: "", token: "", room: "" }, prefs: { name: "", muted: false }, best: { score: 0 }, key: { key: "" } };
const memory = new Map();
export function record(kind, id = "") {
const key = `warpback.${kind}${id && "."}${id}`;
const area = () => (kind === "seat" ? sessionStorage : localStorage);
return {
read() {
const value = { ...DEFAULTS[kind] };
try {
const found = JSON.parse(memory.get(key) ?? area().getItem(key) ?? "{}");
for (const field in value) {
if (found.v === VERSION && typeof found[field] === typeof value[field]) value[field] = found[field];
}
} catch {
}
return value;
},
write(change) {
const json = JSON.stringify({ v: VERSION, ...this.read(), ...change });
try {
area().setItem(key, json);
} catch {
memory.set(key, json);
}
},
};
}
export const prefs = record("prefs");
const claimed = new Set();
export function claimSeat(place, signal) {
for (let slot = 0; ; slot++) {
const id = JSON.stringify([...place, slot]);
if (claimed.has(id)) continue;
claimed.add(id);
signal.addEventListener("abort", () => claimed.delete(id));
return record("seat", id);
}
}