/** @import { Context } from "../types.js" */
import { positionIn } from "./position.js";

/** How far the thumb travels for a full push, in CSS pixels. */
const REACH = 44;

/**
 * Makes a stick float to the thumb that comes down, and returns the function that lets go of it.
 * @param {Context} context
 * @param {HTMLElement} stick
 * @param {boolean} isSecond
 */
export function bindStick({ canvas, about, session }, stick, isSecond) {
  /** @type {PointerEvent | null} */
  let origin = null;

  /**
   * @param {number} x
   * @param {number} y
   */
  function push(x, y) {
    const length = Math.max(REACH, Math.hypot(x, y));
    stick.style.setProperty("--push", `${(x / length) * REACH}px ${(y / length) * REACH}px`);
    session()?.stick(x / length, y / length, isSecond);
  }

  function release() {
    if (origin) push(0, 0);
    origin = null;
    stick.removeAttribute("style");
  }

  canvas.addEventListener("pointerdown", (event) => {
    // In a game that looks or aims, the right half of the screen is the other thumb's.
    const isOtherThumbs =
      (about.looks || about.aims) && positionIn(canvas, event)[0] > canvas.clientWidth / 2;
    if (event.pointerType === "mouse" || origin || about.points || isOtherThumbs !== isSecond) return;
    // The first touch may also bring the focus, which lets go of everything.
    canvas.focus({ preventScroll: true });
    origin = event;
    const [x, y] = positionIn(/** @type {HTMLElement} */ (stick.parentElement), event);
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
  return release;
}
