/** @import { Context } from "../types.js" */
import { h } from "../dom.js";
import { leaveFocusWithGame } from "./focus.js";
import { bindStick } from "./stick.js";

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

  stage.classList.toggle("touch", matchMedia("(pointer: coarse)").matches);
  canvas.addEventListener(
    "pointerdown",
    ({ pointerType }) => pointerType === "mouse" || stage.classList.add("touch"),
  );
  const releases = [bindStick(context, stick, false), context.addSecondStick?.(context, thumbs)];
  return { release: () => releases.forEach((release) => release?.()) };
}
