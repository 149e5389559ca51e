/** @import { Answers, Context, Room, Route, Section } from "../types.js" */
import { button, h, setText } from "../../dom.js";
import { makeRoom } from "../dialogs/make-room.js";
import { link } from "../router.js";
import { createList, createSearch, row } from "../ui/list.js";
import { code, facts, isolate, phrase, tag } from "../ui/parts.js";

const REORDER_MS = 10_000;

/** Returns a function that keeps rooms in their last order for a while. Rooms of about equal cost would swap at every poll. */
function steadyOrder() {
  const keyOf = (/** @type {Room} */ { game, room }) => `${game}/${room}`;
  /** @type {Map<string, number>} */
  let ranks = new Map();
  let rankedAt = -Infinity;
  let rankedFor = "";
  return (/** @type {Room[]} */ rooms, /** @type {string} */ search) => {
    if (performance.now() - rankedAt > REORDER_MS || search !== rankedFor) {
      ranks = new Map(rooms.map((room, index) => [keyOf(room), index]));
      rankedAt = performance.now();
      rankedFor = search;
    }
    const rankOf = (/** @type {Room} */ room) => ranks.get(keyOf(room)) ?? ranks.size;
    return [...rooms].sort((a, b) => rankOf(a) - rankOf(b));
  };
}

/**
 * @param {Context} context
 * @param {Room} room
 */
function roomRow(
  { text: { rooms: words }, format },
  { game, room, kind, players, seats, spectators, cpu, opened_by, relay },
) {
  const open = link({ section: "room", place: { game, room } }, "button", words.watch);
  open.ariaLabel = `${words.watch}: ${room}`;
  return row(
    [game, room],
    [
      h("p", "headline", isolate(room), tag(words.kinds[kind])),
      facts(
        h("b", "", format.game(game)),
        words.seated(players, seats),
        spectators > 0 && words.watching(spectators),
        `CPU ${format.number(cpu)}%`,
        opened_by && phrase(words.openedBy, { address: code(opened_by) }),
        relay && isolate(relay),
      ),
    ],
    open,
  );
}

/**
 * The open rooms, the busiest first.
 * @param {Context} context
 * @param {Route} route
 * @returns {Section<Answers["rooms"]>}
 */
export function roomsSection(context, route) {
  const { api, text, format } = context;
  const search = createSearch(context, route, text.rooms.search);
  const list = createList(context);
  list.node.classList.add("ranked");
  const count = h("span", "count");
  const steady = steadyOrder();
  return {
    title: [text.tabs.rooms, " ", count],
    tools: [button(text.makeRoom.title, () => makeRoom(context))],
    content: [search.node, list.node],
    load: () => api.get("rooms", { q: search.value(), limit: list.limit() }),
    show({ rooms, total }) {
      setText(count, format.number(total));
      const whenEmpty = search.value() ? text.list.noMatch : text.rooms.none;
      list.show(steady(rooms, search.value()), (room) => roomRow(context, room), whenEmpty, total);
    },
  };
}
