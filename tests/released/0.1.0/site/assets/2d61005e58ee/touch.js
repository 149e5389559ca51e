import { h, stylesheet } from "./dom.js";
const REACH = 44;
export function bindTouch({ stage, canvas, about, session }) {
const stick = h("div", { className: "stick", hidden: about.points });
let origin = null;
function push(x, y) {
const length = Math.max(REACH, Math.hypot(x, y));
stick.style.setProperty("--push", `${(x / length) * REACH}px ${(y / length) * REACH}px`);
session()?.stick(x / length, y / length);
}
function release() {
if (origin) push(0, 0);
origin = null;
stick.removeAttribute("style");
}
function show() {
if (!stage.matches(".touch")) stage.before(stylesheet("touch.css"));
stage.classList.add("touch");
}
if (matchMedia("(pointer: coarse)").matches) show();
canvas.addEventListener("pointerdown", (event) => {
if (event.pointerType === "mouse" || origin) return;
show();
canvas.focus({ preventScroll: true });
if (about.points || about.looks && event.offsetX > canvas.clientWidth / 2) return;
origin = event;
stick.style.left = `${event.offsetX}px`;
stick.style.top = `${event.offsetY}px`;
});
canvas.addEventListener("pointermove", (event) => {
if (event.pointerId === origin?.pointerId) push(event.clientX - origin.clientX, event.clientY - origin.clientY);
});
for (const end of  (["pointerup", "pointercancel"])) {
canvas.addEventListener(end, (event) => event.pointerId === origin?.pointerId && release());
}
const buttons = about.buttons.map((label, index) => {
const pad = h("button", { className: "pad", tabIndex: -1, oncontextmenu: () => false }, label);
pad.onpointerdown = pad.onpointerup = pad.onpointercancel = pad.onpointerleave = ({ type }) =>
session()?.button(index, pad.classList.toggle("down", type === "pointerdown"));
return pad;
});
stage.append(h("div", "thumbs", stick, h("div", "pads", ...buttons)));
return { release };
}