/** @import { Answers, Context, Route, Sanction, Section } from "../types.js" */
import { button, h } from "../../dom.js";
import { banByHand } from "../dialogs/sanction.js";
import { confirmAction } from "../ui/dialog.js";
import { createList, createSearch, row } from "../ui/list.js";
import { code, facts, isolate, phrase, rowButton } from "../ui/parts.js";
import { targetFacts } from "../ui/rows.js";

const KINDS = /** @type {const} */ (["bans", "mutes", "closures"]);

/**
 * @param {Context} context
 * @param {(typeof KINDS)[number]} kind
 * @param {Sanction} sanction
 */
function sanctionRow(context, kind, sanction) {
  const { api, text, format } = context;
  const words = text.sanctions;
  const name = sanction.name || sanction.player || sanction.address || sanction.room || "";
  const lift = () =>
    confirmAction(context, {
      title: phrase(words[kind].lift, { name }),
      body: [facts(...targetFacts(context, sanction))],
      verb: words.lift,
      send: () => api.delete(kind, sanction.id),
      done: () => [words.lifted],
    });
  // An id or an address that stands in for the name is not said twice.
  const unlessName = (/** @type {string | null | undefined} */ value) => (value === name ? null : value);
  const rest = { ...sanction, player: unlessName(sanction.player), address: unlessName(sanction.address) };
  return row(
    sanction.id,
    [
      h("p", "headline", isolate(name)),
      facts(...targetFacts(context, kind === "closures" ? { game: sanction.game } : rest)),
      sanction.reason ? h("blockquote", "", isolate(sanction.reason)) : "",
      facts(
        words.ends(format.ahead(sanction.until), format.date(sanction.until)),
        sanction.by !== "host" && phrase(text.log.byModerator, { name: code(sanction.by) }),
      ),
    ],
    rowButton(words.lift, name, lift),
  );
}

/**
 * The bans, mutes and closures that are in force.
 * @param {Context} context
 * @param {Route} route
 * @returns {Section<Answers["bans"] & Answers["mutes"] & Answers["closures"]>}
 */
export function sanctionsSection(context, route) {
  const { api, text } = context;
  const words = text.sanctions;
  const search = createSearch(context, route, words.search);
  const lists = KINDS.map((kind) => ({ kind, list: createList(context) }));
  const parts = lists.map(({ kind, list }) => h("section", "", h("h2", "", words[kind].title), list.node));
  return {
    title: [text.tabs.sanctions],
    tools: [button(text.sanction.byHand, () => banByHand(context))],
    content: [search.node, ...parts],
    load: async () => Object.assign({}, ...(await Promise.all(KINDS.map((kind) => api.get(kind))))),
    show(sanctions) {
      for (const { kind, list } of lists) {
        const found = sanctions[kind].filter((it) =>
          search.matches(it.name, it.player, it.address, it.room, it.reason),
        );
        list.show(
          found,
          (it) => sanctionRow(context, kind, it),
          search.value() ? text.list.noMatch : words[kind].none,
        );
      }
    },
  };
}
