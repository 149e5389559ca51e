/** @import { Answers, Context, Route, Section } from "../types.js" */
import { button, h, setText } from "../../dom.js";
import { banByHand } from "../dialogs/sanction.js";
import { createList, createSearch } from "../ui/list.js";
import { playerRow } from "../ui/rows.js";

/**
 * Everyone who is online.
 * @param {Context} context
 * @param {Route} route
 * @returns {Section<Answers["players"]>}
 */
export function peopleSection(context, route) {
  const { api, text, format } = context;
  const search = createSearch(context, route, text.people.search);
  const list = createList(context);
  const count = h("span", "count");
  return {
    title: [text.tabs.people, " ", count],
    tools: [button(text.sanction.byHand, () => banByHand(context))],
    content: [search.node, list.node],
    load: () => api.get("players", { q: search.value(), limit: list.limit() }),
    show({ players, total }) {
      setText(count, format.number(total));
      const whenEmpty = search.value() ? text.list.noMatch : text.people.none;
      list.show(players, (player) => playerRow(context, player, { showsRoom: true }), whenEmpty, total);
    },
  };
}
