/** @import { Context, GhostChoice, Panel } from "../types.js" */
/** @import { GhostLaps } from "../element/ghost-laps.js" */
import { button, h, setText } from "../dom.js";

/**
 * The panel in which a player chooses a ghost, and starts or leaves a time trial.
 * @param {Context} context
 * @returns {Panel}
 */
export function createTimeTrialPanel(context) {
  const { config, relay, game, hud } = context;
  const ghosts = /** @type {GhostLaps} */ (context.ghosts);
  const { text } = ghosts;

  /**
   * @param {GhostChoice} choice
   * @param {string} label
   */
  function option(choice, label) {
    const radio = h("input", { type: "radio", name: "ghost", onchange: () => ghosts.choose(choice) });
    const [name, note] = [h("bdi", "", label), h("small", "")];
    return { choice, radio, name, note, element: h("label", "", radio, name, note) };
  }
  const options = [
    option("none", text.none),
    option("record", text.record),
    option("best", text.best),
    option("picked", ""),
  ];
  const [, record, best, picked] = options;
  record.element.hidden = !relay;

  async function refresh() {
    for (const { choice, radio } of options) radio.checked = choice === ghosts.choice;
    picked.element.hidden = !ghosts.picked;
    setText(picked.name, ghosts.picked?.name ?? "");
    const [listed, own] = await Promise.all([ghosts.record(), ghosts.ownBest()]);
    setText(record.note, listed ? `${game().format_time(listed.score)} · ${listed.name}` : text.lacking);
    setText(best.note, own?.seconds ? game().format_time(own.seconds) : text.lacking);
  }

  const list = h("div", { className: "ghosts", role: "radiogroup", ariaLabel: text.ghost });
  list.append(...options.map(({ element }) => element));
  const move = button(config.timeTrial ? text.leave : text.start, () => {
    hud().overlays.close();
    ghosts.toggleTimeTrial();
  });
  return {
    title: text.title,
    content: [list, h("p", "", relay ? text.hint : text.offlineHint)],
    footer: h("footer", { hidden: !ghosts.mayMove }, move),
    refresh,
  };
}
