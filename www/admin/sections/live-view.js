/** @import { Context, Place } from "../types.js" */
import { button, h } from "../../dom.js";
import { explain } from "../api.js";

/** The section shows the chat itself, and a spectator's tools would only be in the way. */
const HUD = "status scores notices";

/**
 * Shows a room's game through a spectator's connection.
 * @param {Context} context
 * @param {Place} place
 * @param {AbortSignal} signal aborts when the section closes
 */
export function createLiveView({ api, text }, place, signal) {
  const words = text.room;
  const screen = h("div", "screen");
  const problem = h("p", { className: "error", role: "alert" });
  const toggle = button(words.watch, () => {
    isWanted = !isWatching;
    if (isWanted) start();
    else stop();
  });
  let isWatching = false;
  /** Once the host has stopped watching, a room that opens again is not joined unasked. */
  let isWanted = true;
  let latest = 0;

  function stop() {
    latest++;
    isWatching = false;
    toggle.textContent = words.watch;
    screen.replaceChildren();
  }

  async function start() {
    const turn = ++latest;
    isWatching = true;
    toggle.textContent = words.stopWatching;
    problem.textContent = "";
    screen.replaceChildren(h("p", "hint", text.loading));
    try {
      const [{ ticket }] = await Promise.all([api.post("watches", place), import("../../warpback.js")]);
      if (signal.aborted || turn !== latest) return;
      const game = document.createElement("warpback-game");
      for (const [name, value] of Object.entries({ ...place, ticket, spectate: "", hud: HUD }))
        game.setAttribute(name, value);
      screen.replaceChildren(game);
    } catch (error) {
      if (turn !== latest) return;
      stop();
      problem.textContent = explain(error, text);
    }
  }

  const node = h("section", "live", h("div", "top", h("h2", "", words.live), toggle), problem, screen);
  return { node, resume: () => isWanted && start(), stop };
}
