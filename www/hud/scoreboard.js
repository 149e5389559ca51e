/** @import { Context } from "../types.js" */
/** @import { Row } from "../wasm.js" */
import { button, h } from "../dom.js";
import { leaveFocusWithGame } from "../input/focus.js";

/** As `hud.css` has it, in pixels. The heads and the padding take one and a half more. */
const ROW_HEIGHT = 24;
const MOST_ROWS = 11;

/**
 * The rows most worth showing, in their own order: the player, then the leader, then people before bots.
 * @param {Row[]} all
 * @param {number} count
 * @param {{ peopleFirst?: boolean }} [options] with room for only one other, a friend matters more than the leader
 */
function pickRows(all, count, { peopleFirst = false } = {}) {
  const leader = peopleFirst ? null : all[0];
  const need = (/** @type {Row} */ row) => (row.you ? 0 : row === leader ? 1 : row.bot ? 3 : 2);
  const kept = [...all].sort((a, b) => need(a) - need(b)).slice(0, count);
  return all.filter((row) => kept.includes(row));
}

/** @param {Row} row */
function describe(row) {
  const name = h("bdi", "", row.name);
  name.style.setProperty("--colour", row.colour);
  const marks = /** @type {const} */ (["you", "bot", "away"]).filter((mark) => row[mark]);
  return {
    className: marks.join(" "),
    cells: [`${row.rank ?? "–"}`, name, `${Math.floor(row.score)}`, `${row.tally}`],
  };
}

/**
 * The scoreboard as a table, and as the one line that stands for it on a small screen.
 * @param {Context} context
 */
export function createScoreboard(context) {
  const { text, about, session, hud } = context;
  const columns = about.tally_label ? 4 : 3;
  const heads = ["#", text.player, about.score_label, about.tally_label]
    .slice(0, columns)
    .map((label) => h("th", "", label));
  const body = h("tbody", "");
  const element = h(
    "div",
    "scores",
    h("table", { className: "board", ariaLabel: text.scores }, h("thead", "", h("tr", "", ...heads)), body),
  );

  // The line's contents change several times a second, and a press that began on a part which has gone would be lost.
  const entries = h("span", "entries");
  const line = button("", () => hud().overlays.toggle("scores"), "score-line");
  line.append(h("span", "unseen", text.scores), entries);
  line.dataset.opens = "scores";
  leaveFocusWithGame(line, context);

  function refresh() {
    const all = session()?.scoreboard() ?? [];
    const room = Math.min(Math.floor(element.clientHeight / ROW_HEIGHT - 1.5), MOST_ROWS);
    const rows = pickRows(all, Math.max(room, 0)).map(describe);
    body.replaceChildren(
      ...rows.map(({ className, cells }) =>
        h("tr", className, ...cells.slice(0, columns).map((cell) => h("td", "", cell))),
      ),
    );
    const pair = pickRows(all, 2, { peopleFirst: true }).map(describe);
    entries.replaceChildren(
      ...pair.map(({ className, cells: [rank, name, score] }) =>
        h("span", className, h("small", "", rank), name, h("b", "", score)),
      ),
    );
  }
  new ResizeObserver(refresh).observe(element);
  return { element, line, refresh };
}
