/** @import { Context } from "./types.js" */
import { h } from "./dom.js";

const TOP = 5;

/** The leaders, and the player wherever they stand. @param {Context} context */
export function createScoreboard({ text, about, session }) {
  const heads = ["", text.player, about.score_label, about.tally_label].map((label) => h("th", "", label));
  const body = h("tbody", "");
  const element = h("table", { className: "hud board", ariaLabel: text.scores }, h("thead", "", h("tr", "", ...heads)), body);
  const refresh = () => {
    const rows = (session()?.scoreboard() ?? []).flatMap((row, index) => {
      if (index >= TOP && !row.you) return [];
      const name = h("bdi", "", row.name);
      name.style.setProperty("--colour", row.colour);
      const cells = [`${index + 1}`, name, `${Math.floor(row.score)}`, `${row.tally}`].map((cell) => h("td", "", cell));
      const marks = /** @type {const} */ (["you", "bot", "away"]).filter((mark) => row[mark]);
      return h("tr", marks.join(" "), ...cells);
    });
    body.replaceChildren(...rows);
  };
  return { element, refresh };
}
