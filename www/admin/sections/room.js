/** @import { Answers, ChatLine, Context, Place, Player, Section } from "../types.js" */
import { button, h } from "../../dom.js";
import { ApiError } from "../api.js";
import { announce } from "../dialogs/announce.js";
import { closeRoom } from "../dialogs/close-room.js";
import { openPerson } from "../dialogs/person.js";
import { link } from "../router.js";
import { createList } from "../ui/list.js";
import { isolate } from "../ui/parts.js";
import { patch } from "../ui/patch.js";
import { chatBox, chatText, playerRow } from "../ui/rows.js";
import { createLiveView } from "./live-view.js";

/**
 * The room's chat, in which each line opens the actions for its writer.
 * @param {Context} context
 * @param {Answers["room"]} room
 */
function recentChat(context, { game, room, players, left, chat }) {
  const words = context.text.room;
  if (!chat.length) return [h("p", "empty", words.noChat)];
  const toLine = (/** @type {ChatLine} */ line) => {
    const { player, name } = line;
    const address = [...players, ...left].find((each) => each.player === player)?.address;
    const onclick = () => openPerson(context, { player, name, address, game, room });
    return h("button", { type: "button", className: "line", onclick }, ...chatText(context, line));
  };
  return [chatBox(words.chat, chat, toLine), h("p", "hint", words.chatHint)];
}

/**
 * One room: its game, its chat and its people.
 * @param {Context} context
 * @param {{ place: Place }} route
 * @param {AbortSignal} signal
 * @returns {Section<{ found?: Answers["room"] }>}
 */
export function roomSection(context, { place }, signal) {
  const { api, games, text, format } = context;
  const words = text.room;
  const live = createLiveView(context, place, signal);
  const chat = h("div", "stack");
  const present = createList(context);
  const departed = createList(context);
  const part = (/** @type {string} */ title, /** @type {Node} */ content) =>
    h("section", "", h("h2", "", title), content);
  const details = h(
    "div",
    { className: "room", hidden: true },
    live.node,
    part(words.chat, chat),
    part(words.present, present.node),
    part(words.left, departed.node),
  );
  const notOpen = h("p", { className: "empty", hidden: true }, words.notOpen);
  const announceButton = button(words.announce, () => announce(context, place));
  const hasWorld = games.some(({ name, worlds }) => name === place.game && worlds);
  const toRow = (/** @type {Player} */ player) => playerRow(context, player);
  return {
    title: [isolate(place.room), " ", h("span", "count", format.game(place.game))],
    tools: [
      announceButton,
      hasWorld ? link({ section: "world", place }, "button", text.worlds.history) : "",
      button(text.closeRoom.verb, () => closeRoom(context, place), "button caution"),
    ],
    content: [notOpen, details],
    async load() {
      try {
        const found = await api.get("room", place);
        return { found, unanswered: found.unanswered };
      } catch (error) {
        if (error instanceof ApiError && error.status === 404) return {};
        throw error;
      }
    },
    show({ found }) {
      const wasOpen = !details.hidden;
      details.hidden = announceButton.hidden = !found;
      notOpen.hidden = !!found;
      // Left running, the element would show bots in an offline preview, which could pass for the room.
      if (!found) return live.stop();
      if (!wasOpen) live.resume();
      patch(chat, ...recentChat(context, found));
      present.show(found.players, toRow, words.nobody);
      departed.show(found.left, toRow, words.nobodyLeft);
    },
  };
}
