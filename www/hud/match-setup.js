/** @import { Context, MatchLobby } from "../types.js" */
/** @import { Lobby, Notice, OptionsNotice } from "../wasm.js" */
import { whenReached } from "../element/load.js";

/**
 * Follows how the room's matches are set up: its options, its lobby, and whether the player must wait for the next one.
 * Most rooms have nothing of that to show, so the modules that show it are loaded only when it comes.
 * @param {Context} context
 */
export function createMatchSetup(context) {
  const { config, text, signal, hud } = context;
  /** @type {Lobby | null} */
  let lobby = null;
  /** @type {Promise<MatchLobby | void> | null} */
  let card = null;
  const showStale = () => hud().notices.add(text.stale);
  const refresh = () => card?.then((card) => card?.show(lobby));

  /** @param {OptionsNotice} notice */
  async function followOptions(notice) {
    const before = hud().options;
    hud().options = notice.options;
    if (!notice.refused && notice.options === (before ?? "") && (before !== null || !config.options)) return;
    if (config.room) config.arcade?.note("options", notice.options);
    const { announce } = await whenReached(signal, () => import("../options/visit.js"));
    await announce(context, notice, before === null);
  }

  return {
    refresh,
    clear() {
      lobby = hud().options = null;
      hud().notices.stand("closed");
      refresh();
    },
    /** @param {Notice} notice */
    hear(notice) {
      if (notice.type === "options") followOptions(notice).catch(showStale);
      if (notice.type === "welcome") {
        const isWaiting = hud().isPlaying && notice.seat === null;
        hud().notices.stand("closed", isWaiting ? { text: text.nextMatch } : undefined);
        context.stage.classList.toggle("playing", hud().isPlaying && !isWaiting);
      }
      if (notice.type === "lobby") {
        lobby = notice.lobby;
        card ??= whenReached(signal, () => import("../match-lobby/index.js"))
          .then(({ createMatchLobby }) => createMatchLobby(context))
          .catch(showStale);
      }
      refresh();
    },
  };
}
