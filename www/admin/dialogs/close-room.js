/** @import { Context, Place } from "../types.js" */
import { h } from "../../dom.js";
import { DAY, HOUR, MINUTE } from "../format.js";
import { confirmAction } from "../ui/dialog.js";
import { phrase } from "../ui/parts.js";
import { termsFields } from "./sanction.js";

const DURATIONS = [5 * MINUTE, HOUR, DAY, 30 * DAY];

/**
 * @param {Context} context
 * @param {Place} place
 */
export function closeRoom(context, { game, room }) {
  const words = context.text.closeRoom;
  // Matchmaking reuses the names of public rooms, so the relay does not keep them closed.
  const terms = /^public-\d+$/.test(room) ? null : termsFields(context, DURATIONS, DURATIONS[0]);
  confirmAction(context, {
    title: phrase(words.title, { room }),
    body: [h("p", "", terms ? words.effect : words.publicEffect), ...(terms?.nodes ?? [])],
    verb: words.verb,
    isHarsh: true,
    send: () => context.api.post("closures", { game, room, ...terms?.value() }),
    done: () => phrase(words.done, { room }),
  });
}
