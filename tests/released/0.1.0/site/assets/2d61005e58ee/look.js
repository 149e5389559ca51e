import { stylesheet } from "./dom.js";
const MOUSE_TURN = 0.0024;
const DRAG_TURN = 0.0065;
const TAP_PIXELS = 8;
const WHEEL_REST_MS = 110;
export function bindLook({ stage, canvas, session }) {
const isLocked = () =>  (canvas.getRootNode()).pointerLockElement === canvas;
const presses = new Map();
let canLock = true;
let hasLocked = false;
let wheeledAt = 0;
function tapKey(code) {
session()?.key(code, true);
session()?.key(code, false);
}
stage.classList.add("looks");
stage.before(stylesheet("look.css"));
canvas.onpointerdown = ({ pointerId, pointerType, clientX: x, clientY: y, offsetX }) => {
if (isLocked() || !stage.matches(".playing")) return;
const isMouse = pointerType === "mouse";
presses.set(pointerId, { x, y, moved: 0, turns: isMouse || offsetX > canvas.clientWidth / 2 });
if (isMouse) canvas.setPointerCapture(pointerId);
};
canvas.onpointermove = ({ pointerId, clientX: x, clientY: y, movementX, movementY }) => {
if (isLocked()) return session()?.look(movementX * MOUSE_TURN, movementY * MOUSE_TURN);
const press = presses.get(pointerId);
if (!press) return;
if (press.turns) session()?.look((x - press.x) * DRAG_TURN, (y - press.y) * DRAG_TURN);
Object.assign(press, { x, y, moved: press.moved + Math.hypot(x - press.x, y - press.y) });
};
canvas.onpointerup = canvas.onpointercancel = async ({ type, pointerId, pointerType, button, offsetX, offsetY }) => {
const isTap = type === "pointerup" && (presses.get(pointerId)?.moved ?? Infinity) < TAP_PIXELS;
presses.delete(pointerId);
if (!isTap) return;
session()?.tap(offsetX, offsetY, false);
if (pointerType !== "mouse") return;
if (!canLock) return tapKey(`Mouse${button}`);
try {
await canvas.requestPointerLock();
hasLocked = true;
} catch {
canLock = hasLocked;
}
};
canvas.onmousedown = canvas.onmouseup = ({ type, button }) => {
session()?.key(`Mouse${button}`, type === "mousedown" && isLocked());
};
canvas.oncontextmenu = () => false;
canvas.addEventListener("wheel", (event) => {
if (!isLocked()) return;
event.preventDefault();
if (!event.deltaY || event.timeStamp - wheeledAt < WHEEL_REST_MS) return;
wheeledAt = event.timeStamp;
tapKey(event.deltaY > 0 ? "WheelDown" : "WheelUp");
}, { passive: false });
function freeMouse() {
if (!isLocked()) return;
document.exitPointerLock();
session()?.release();
}
canvas.addEventListener("blur", freeMouse);
return freeMouse;
}