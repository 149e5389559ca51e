import { composing, h, onEnter } from "./dom.js";
const KEPT_LINES = 30;
const CROWD = 16;
export function createChat({ text, canvas, session }) {
const log = h("div", { className: "log", role: "log" });
const field = h("input", { hidden: true, maxLength: 200, placeholder: text.say, ariaLabel: text.say, autocomplete: "off", enterKeyHint: "send" });
const lines = new Map();
let hidesSpectators = false;
let lastSent = "";
function drop(element) {
element.remove();
lines.delete(element);
}
function add(element) {
log.append(element);
if (log.children.length > KEPT_LINES) drop(log.children[0]);
log.scrollTop = log.scrollHeight;
}
const isHidden = ( { name, seat }) => chat.muted.has(name) || (hidesSpectators && seat === null);
const sift = () => lines.forEach((line, element) => isHidden(line) && drop(element));
function say(line) {
if (isHidden(line)) return;
const element = h("p", "", h("bdi", "who", line.name), line.seat === null ? h("span", "watcher", ` (${text.watching})`) : "", " ", h("bdi", "", line.text));
lines.set(element, line);
add(element);
}
onEnter(field, () => {
if (chat.order?.quiet && isWatching) chat.tell(text.quiet);
else if (field.value.trim()) session()?.chat((lastSent = field.value));
field.value = "";
canvas.focus();
});
field.onkeydown = (event) => event.key === "Escape" && !composing(event) ? canvas.focus() : undefined;
field.onblur = () => {
field.hidden = true;
log.scrollTop = log.scrollHeight;
};
let isWatching = false;
const chat = {
element: h("div", "hud chat", log, field),
muted: new Set(),
order: null,
ownName: "",
tell: (message) => add(h("p", "system", message)),
speakers: () => [...lines.values()].map((line) => line.name).reverse(),
open() {
field.hidden = false;
field.focus();
},
toggleMute(name) {
if (!chat.muted.delete(name)) chat.muted.add(name);
sift();
},
hideSpectators(hides) {
hidesSpectators = hides;
sift();
},
hear(notice) {
if (notice.type === "chat") say(notice);
else if (notice.type === "welcome") [chat.order, chat.ownName, isWatching] = [null, notice.name, notice.seat === null];
else if (notice.type === "order") chat.order = notice;
else if (notice.type === "history") {
lines.forEach((_, element) => drop(element));
notice.lines.forEach(say);
} else if (notice.type === "chat_limited") {
chat.tell(text.slowDown);
field.value ||= lastSent;
} else if ((notice.type === "join" || notice.type === "leave") && !notice.you) {
if ((session()?.stats().players ?? 0) <= CROWD) chat.tell(text[notice.type](notice.name));
}
},
};
return chat;
}