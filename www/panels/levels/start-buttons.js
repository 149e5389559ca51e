/** @import { Context, Levels, PanelText } from "../../types.js" */
/** @import { Level } from "../../wasm.js" */
import { button } from "../../dom.js";

/**
 * The buttons that play a level: in a room, if there is a relay, and offline.
 * @param {Context} context
 * @param {Pick<PanelText["courses"], "here" | "newRoom" | "offline">} text
 * @param {() => Promise<Level | null> | Level | null} getLevel
 */
export function startButtons(context, text, getLevel) {
  const levels = /** @type {Levels} */ (context.levels);

  /** @param {boolean} online */
  async function play(online) {
    context.hud().overlays.close();
    const level = await getLevel();
    if (level && !context.signal.aborted) levels.play(level, online);
  }

  const inRoom = button(levels.isNamed ? text.here : text.newRoom, () => play(true));
  const offline = button(text.offline, () => play(false));
  return context.relay ? [inRoom, offline] : [offline];
}
