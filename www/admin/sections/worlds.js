/** @import { Answers, Context, Route, Section, World } from "../types.js" */
import { h } from "../../dom.js";
import { link } from "../router.js";
import { createList, createSearch, row } from "../ui/list.js";
import { facts, isolate, tag } from "../ui/parts.js";

/**
 * @param {Context} context
 * @param {World} world
 */
function worldRow({ text: { worlds: words }, format }, { game, room, read_only, bytes, changed_at, relay }) {
  const open = link({ section: "world", place: { game, room } }, "button", words.history);
  open.ariaLabel = `${words.history}: ${room}`;
  return row(
    [game, room, relay],
    [
      h("p", "headline", isolate(room), read_only ? tag(words.readOnly) : ""),
      facts(
        h("b", "", format.game(game)),
        format.bytes(bytes),
        changed_at ? words.changed(format.ago(changed_at)) : words.unchanged,
        relay && isolate(relay),
      ),
    ],
    open,
  );
}

/**
 * The stored worlds, open or not.
 * @param {Context} context
 * @param {Route} route
 * @returns {Section<Answers["worlds"]>}
 */
export function worldsSection(context, route) {
  const { api, text } = context;
  const search = createSearch(context, route, text.worlds.search);
  const list = createList(context);
  return {
    title: [text.tabs.worlds],
    content: [search.node, list.node],
    load: () => api.get("worlds"),
    show({ worlds }) {
      const found = worlds.filter(({ room }) => search.matches(room));
      list.show(
        found,
        (world) => worldRow(context, world),
        search.value() ? text.list.noMatch : text.worlds.none,
      );
    },
  };
}
