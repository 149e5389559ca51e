/** @import { Context, Shortcuts } from "../types.js" */
import { watchSight } from "./focus.js";
import { bindKeyboard } from "./keyboard.js";
import { positionIn } from "./position.js";
import { bindTouch } from "./touch.js";

/**
 * Joins the keys, the mouse and touch to the session, and lets go of everything whenever an ending could be missed.
 * @param {Context} context
 * @param {Shortcuts} shortcuts
 */
export function bindControls(context, shortcuts) {
  const { stage, canvas, about, signal, session, hud } = context;
  const keyboard = bindKeyboard(context, shortcuts);
  const touch = bindTouch(context);
  if (!about.looks) bindMouse(context);
  let isOnScreen = true;
  let isWatchingSight = false;
  const isInSight = () => isOnScreen && !document.hidden;

  function release() {
    keyboard.release();
    touch.release();
    session()?.release();
  }

  function sync() {
    release();
    session()?.set_hidden(!isInSight());
    session()?.set_focused(stage.matches(":focus-within"));
    hud().tools.applySound();
  }

  stage.addEventListener("focusin", () => session()?.set_focused(true));
  stage.addEventListener("focusout", () => {
    release();
    session()?.set_focused(false);
  });
  // While the browser's own menu is open, the page receives no keyup events.
  addEventListener("contextmenu", (event) => event.defaultPrevented || release(), { signal });
  document.addEventListener("visibilitychange", sync, { signal });
  stage.addEventListener("pointerup", () => hud().tools.noteGesture());
  canvas.addEventListener("pointerdown", () => {
    canvas.focus({ preventScroll: true });
    hud().overlays.dismiss();
  });

  return {
    sync,
    isInSight,
    /** Call it after the first frame, so that a game further down a page has a picture and says that it is ready. */
    watchSight() {
      if (isWatchingSight) return;
      isWatchingSight = true;
      watchSight(context, (isNow) => {
        if (isNow === isOnScreen) return;
        isOnScreen = isNow;
        sync();
      });
    },
  };
}

/**
 * Tells the game where the mouse is, and whether its button is down.
 * @param {Context} context
 */
function bindMouse({ canvas, session }) {
  /** @param {PointerEvent} event */
  function tell(event) {
    if (event.pointerType !== "mouse") return;
    // The button may be let go outside the canvas.
    if (event.type === "pointerdown") canvas.setPointerCapture(event.pointerId);
    const [x, y] = positionIn(canvas, event);
    session()?.pointer(x - canvas.clientWidth / 2, y - canvas.clientHeight / 2, !!(event.buttons & 1));
  }
  canvas.onpointerdown = canvas.onpointermove = canvas.onpointerup = canvas.onpointercancel = tell;
}
