/** @import { Context } from "../types.js" */
import { h, stylesheet } from "../dom.js";
import { bindStick } from "./stick.js";

/**
 * Adds the second stick of a game in which the player aims, and returns the function that lets go of it.
 * @param {Context} context
 * @param {HTMLElement} thumbs
 */
export function addSecondStick(context, thumbs) {
  context.stage.classList.add("aims");
  context.stage.append(stylesheet("input/aim.css"));
  return bindStick(context, thumbs.appendChild(h("div", "stick second")), true);
}
