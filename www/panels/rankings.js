/** @import { Context, Entry, Panel, PanelText } from "../types.js" */
import { h } from "../dom.js";
import { getJson } from "../element/load.js";
import { record } from "../element/storage.js";

/** The relay stores a run a moment after it ends, and other people's runs end too. */
const REFRESH_MS = 3000;

/**
 * The leaderboard or, offline, the personal best.
 * @param {Context} context
 * @param {PanelText} panelText
 * @returns {Panel}
 */
export function createRankingsPanel(context, { rankings: words }) {
  const { config, entry, relay, text, about, game, session, hud, levels } = context;
  const say = (/** @type {string} */ message) => h("p", { role: "status" }, message);
  const body = h("div", "", say(words.loading));

  function personalBest() {
    const { score } = record("best", entry.name).read();
    const line = about.timed
      ? levels?.best() && levels.bestLine()
      : score && `${text.best} · ${about.score_label} ${game().format_score(score)}`;
    return [line ? h("p", "best", line) : h("p", "", words.noBest), say(words.offline)];
  }

  /** @param {Entry[]} entries */
  function table(entries) {
    const format = about.timed ? game().format_time : game().format_score;
    const heads = [
      "#",
      text.player,
      ...(about.timed ? [about.time_label] : [about.score_label, about.tally_label]),
    ]
      .slice(0, about.tally_label ? 4 : 3)
      .map((label) => h("th", "", label));
    const rows = entries.map(({ rank, name, score, tally, at }) => {
      const cells = [`${rank}`, h("bdi", "", name), format(score), `${tally}`]
        .slice(0, heads.length)
        .map((cell) => h("td", "", cell));
      const title = `${name} · ${new Date(at * 1000).toLocaleDateString(config.lang)}`;
      return h("tr", { className: name === hud().name ? "you" : "", title }, ...cells);
    });
    return h("table", "", h("thead", "", h("tr", "", ...heads)), h("tbody", "", ...rows));
  }

  async function load() {
    const offline = session()?.stats().connection === "offline" && !hud().isPreview;
    if (!relay || offline) return personalBest();
    try {
      const { entries } = await getJson(
        `api/rankings/${entry.name}${levels?.current ? `?level=${levels.current.id}` : ""}`,
        relay,
      );
      const [least, usual, most] = entry.seats;
      const onScores = least < most ? words.ofSize(usual) : words.rules;
      const rules = levels?.current
        ? words.onLevel(levels.current.level.name, levels.current.level.is_reversed)
        : onScores;
      return [entries.length ? table(entries) : say(words.empty), h("p", "rules", rules)];
    } catch {
      return [say(words.failed)];
    }
  }

  let asked = 0;
  let answered = 0;
  let shown = "";
  async function refresh() {
    if (document.hidden) return;
    const turn = ++asked;
    const content = await load();
    if (turn < answered) return;
    answered = turn;
    // Left alone when nothing has changed, so that a screen reader keeps its place.
    const now = content.map((node) => node.textContent).join() + hud().name;
    if (now !== shown) body.replaceChildren(...content);
    shown = now;
  }
  return { title: `${text.top} · ${about.title}`, content: [body], refresh, refreshMs: REFRESH_MS };
}
