// How people, rooms and chat look, wherever they are listed.

/** @import { ChatLine, Context, Place, Player, Target } from "../types.js" */
import { h } from "../../dom.js";
import { openPerson } from "../dialogs/person.js";
import { link } from "../router.js";
import { row } from "./list.js";
import { code, facts, isolate, rowButton, tag } from "./parts.js";
import { keyed } from "./patch.js";

/**
 * @param {Context} context
 * @param {Place} place
 */
export const roomLink = ({ format }, { game, room }) =>
  link(
    { section: "room", place: { game, room } },
    "link",
    h("span", "", `${format.game(game)} / `, isolate(room)),
  );

/**
 * Returns the facts that say whom and where a sanction or an action is aimed at, apart from their name.
 * @param {Context} context
 * @param {Target} target
 */
export const targetFacts = ({ format }, { player, address, game, room }) => [
  player && code(player),
  address && code(address),
  game && [format.game(game), ...(room ? [" / ", isolate(room)] : [])],
];

/**
 * @param {Context} context
 * @param {Player} player
 */
export function playerRow(context, player, { showsRoom = false } = {}) {
  const { text, format } = context;
  const name = player.name || text.people.nameless;
  const tags = [
    player.seat === null ? tag(text.people.spectator) : "",
    player.moderator ? tag(text.people.moderator, "good") : "",
    player.muted ? tag(text.people.muted, "bad") : "",
  ];
  return row(
    [player.player, player.game, player.room, player.since],
    [
      h("p", "headline", isolate(name), ...tags),
      facts(code(player.player), code(player.address), text.people.joined(format.ago(player.since))),
    ],
    showsRoom ? roomLink(context, player) : "",
    rowButton(text.people.manage, name, () => openPerson(context, player)),
  );
}

/**
 * A box of chat that starts at its newest line, and stays there as lines arrive.
 * @param {string} label
 * @param {ChatLine[]} lines
 * @param {(line: ChatLine) => HTMLElement} toLine
 */
export function chatBox(label, lines, toLine) {
  const items = lines.map((line) => keyed(line, h("li", "", toLine(line))));
  // Only a box that has the focus can be scrolled by keys.
  return h("div", { className: "chat", role: "group", ariaLabel: label, tabIndex: 0 }, h("ul", "", ...items));
}

/**
 * @param {Context} context
 * @param {ChatLine} line
 */
export const chatText = ({ text }, line) => [
  isolate(line.name || text.people.nameless, "speaker"),
  " ",
  isolate(line.text),
];
