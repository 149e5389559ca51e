/** @import { Context } from "../types.js" */
import { positionIn } from "./position.js";

/** A finger that rests this long makes the second kind of tap. */
const LONG_PRESS_MS = 380;
/** A finger that moves further than this is swiping, even where there is nothing to scroll. */
const SWIPE_PIXELS = 12;

/**
 * The controls of a game that is played by pointing: two kinds of click, or a tap and a long press.
 * @param {Context} context
 */
export function bindPoint({ stage, canvas, session, signal }) {
  stage.classList.add("points");
  /**
   * The finger that is down, until it has counted as a tap, a long press or a swipe.
   * @type {{ start: PointerEvent, timer: number } | null}
   */
  let press = null;

  function cancel() {
    clearTimeout(press?.timer);
    press = null;
  }

  /**
   * @param {PointerEvent} event
   * @param {boolean} isSecond
   */
  function tap(event, isSecond) {
    cancel();
    // Moving the focus lets go of every control, and so must come first.
    canvas.focus({ preventScroll: true });
    session()?.tap(...positionIn(canvas, event), isSecond);
  }

  canvas.oncontextmenu = () => false;
  canvas.addEventListener("pointerdown", (event) => {
    // On a Mac, Control and a click is the right button.
    if (event.pointerType === "mouse") return tap(event, event.button === 2 || event.ctrlKey);
    cancel();
    press = { start: event, timer: setTimeout(() => tap(event, true), LONG_PRESS_MS) };
  });
  canvas.addEventListener("pointermove", ({ clientX, clientY }) => {
    if (press && Math.hypot(clientX - press.start.clientX, clientY - press.start.clientY) > SWIPE_PIXELS)
      cancel();
  });
  canvas.addEventListener("pointerup", () => press && tap(press.start, false));
  canvas.addEventListener("pointercancel", cancel);
  signal.addEventListener("abort", cancel);
}
