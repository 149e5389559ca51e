import { stylesheet } from "./dom.js";
const LONG_PRESS_MS = 380;
export function bindPoint({ stage, canvas, session, signal }) {
stage.before(stylesheet("point.css"));
let timer = 0;
const cancel = () => {
clearTimeout(timer);
timer = 0;
};
canvas.oncontextmenu = () => false;
canvas.addEventListener("pointerdown", ({ pointerType, button, ctrlKey, offsetX, offsetY }) => {
if (pointerType === "mouse") return session()?.tap(offsetX, offsetY, button === 2 || ctrlKey);
cancel();
timer = setTimeout(() => {
cancel();
session()?.tap(offsetX, offsetY, true);
}, LONG_PRESS_MS);
});
canvas.addEventListener("pointerup", ({ offsetX, offsetY }) => {
if (timer) session()?.tap(offsetX, offsetY, false);
cancel();
});
canvas.addEventListener("pointercancel", cancel);
signal.addEventListener("abort", cancel);
}