/** @import { Context } from "../types.js" */
import { h } from "../dom.js";
import { leaveFocusWithGame } from "./focus.js";
import { positionIn } from "./position.js";

/** How far the thumb travels for a full push, in CSS pixels. */
const REACH = 44;

/**
 * A stick that floats to the thumb, and the game's buttons.
 * @param {Context} context
 */
export function bindTouch(context) {
  const { stage, canvas, about, session } = context;
  const stick = h("div", { className: "stick", hidden: about.points });
  const pads = h("div", "pads", ...about.buttons.map(createPad));
  const thumbs = stage.appendChild(h("div", "thumbs", stick, pads));
  leaveFocusWithGame(pads, context);
  /** @type {PointerEvent | null} */
  let origin = null;

  /**
   * @param {string} label
   * @param {number} index
   */
  function createPad(label, index) {
    const pad = h("button", { className: "pad", tabIndex: -1, oncontextmenu: () => false }, label);
    pad.onpointerdown =
      pad.onpointerup =
      pad.onpointercancel =
      pad.onpointerleave =
        ({ type }) => session()?.button(index, pad.classList.toggle("down", type === "pointerdown"));
    return pad;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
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

  stage.classList.toggle("touch", matchMedia("(pointer: coarse)").matches);
  canvas.addEventListener("pointerdown", (event) => {
    if (event.pointerType === "mouse" || origin) return;
    stage.classList.add("touch");
    const turnsView = about.looks && positionIn(canvas, event)[0] > canvas.clientWidth / 2;
    if (about.points || turnsView) return;
    // The first touch may also bring the focus, which lets go of everything.
    canvas.focus({ preventScroll: true });
    origin = event;
    const [x, y] = positionIn(thumbs, event);
    Object.assign(stick.style, { left: `${x}px`, top: `${y}px` });
  });
  canvas.addEventListener("pointermove", (event) => {
    if (event.pointerId === origin?.pointerId)
      push(event.clientX - origin.clientX, event.clientY - origin.clientY);
  });
  for (const end of /** @type {const} */ (["pointerup", "pointercancel"])) {
    canvas.addEventListener(end, (event) => event.pointerId === origin?.pointerId && release());
  }
  // A thumb that rests on the stick is no long press.
  canvas.addEventListener("contextmenu", (event) => origin && event.preventDefault());
  return { release };
}
