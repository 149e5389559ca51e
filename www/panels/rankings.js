/** @import { Context, Entry, Panel, PanelText } from "../types.js" */
import { h } from "../dom.js";
import { getJson } from "../element/load.js";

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
    const { score } = hud().people.best(entry.name).read();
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
    const rows = entries.map(({ rank, player, name, score, tally, at }) => {
      // A name from before there were ids may start with what now marks a verified one.
      const label = player ? name : name.replace(/^(?:[✓✔☑✅√]\ufe0f?\s*)+/u, "") || "?";
      const cells = [`${rank}`, hud().people.nameTag({ player, name: label }), format(score), `${tally}`]
        .slice(0, heads.length)
        .map((cell) => h("td", "", cell));
      const title = `${name} · ${new Date(at * 1000).toLocaleDateString(config.lang)}`;
      return h("tr", { className: player === hud().people.player ? "you" : "", title }, ...cells);
    });
    return h("table", "", h("thead", "", h("tr", "", ...heads)), h("tbody", "", ...rows));
  }

  async function load() {
    const offline = session()?.stats().connection === "offline" && !hud().isPreview;
    if (!relay || offline) return personalBest();
    try {
      const query = new URLSearchParams({ player: hud().people.player });
      if (levels?.current) query.set("level", levels.current.id);
      /** @type {{ entries: Entry[], own?: Entry | null }} */
      const { entries, own } = await getJson(`api/rankings/${entry.name}?${query}`, relay);
      // A player who is further down gets a row after the last, and is told of it where they need not scroll.
      const isFurtherDown = !!own && own.rank > entries.length;
      const rows = isFurtherDown ? [...entries, own] : entries;
      const [least, usual, most] = entry.seats;
      const onScores = least < most ? words.ofSize(usual) : words.rules;
      const rules = levels?.current
        ? words.onLevel(levels.current.level.name, levels.current.level.is_reversed)
        : onScores;
      return [
        h("p", "own-rank", own ? words.ownRank(own.rank) : ""),
        rows.length ? table(rows) : say(words.empty),
        h("p", "rules", rules),
      ];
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
    const now = content.map((node) => node.textContent).join() + hud().people.player;
    if (now !== shown) body.replaceChildren(...content);
    shown = now;
  }
  return { title: `${text.top} · ${about.title}`, content: [body], refresh, refreshMs: REFRESH_MS };
}
