/** @import { Context } from "./types.js" */
import { h, stylesheet } from "./dom.js";

/** How far the thumb travels for a full push, in CSS pixels. */
const REACH = 44;

/** A stick that floats to the thumb, and the game's buttons. @param {Context} context */
export function bindTouch({ stage, canvas, about, session }) {
  const stick = h("div", { className: "stick", hidden: about.points });
  /** @type {PointerEvent | null} */
  let origin = null;

  /** @param {number} x @param {number} y */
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
    // The right half turns the view.
    if (about.points || about.looks && event.offsetX > canvas.clientWidth / 2) return;
    origin = event;
    stick.style.left = `${event.offsetX}px`;
    stick.style.top = `${event.offsetY}px`;
  });
  canvas.addEventListener("pointermove", (event) => {
    if (event.pointerId === origin?.pointerId) push(event.clientX - origin.clientX, event.clientY - origin.clientY);
  });
  for (const end of /** @type {const} */ (["pointerup", "pointercancel"])) {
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
