/** @import { Context, Place } from "../types.js" */
import { h } from "../../dom.js";
import { confirmAction } from "../ui/dialog.js";
import { field } from "../ui/form.js";
import { phrase } from "../ui/parts.js";

const LONGEST = 300;

/**
 * Asks for a message, and shows it to everyone in a room or, without one, to everyone online.
 * @param {Context} context
 * @param {Place} [place]
 */
export function announce(context, place) {
  const words = context.text.announce;
  const message = h("textarea", { required: true, maxLength: LONGEST, rows: 3 });
  confirmAction(context, {
    title: place ? phrase(words.toRoom, { room: place.room }) : [words.toAll],
    body: [field(words.message, message, words.limit(LONGEST))],
    verb: words.send,
    // The games show an announcement as one line.
    send: () =>
      context.api.post("announcements", { text: message.value.replace(/\s*\n\s*/g, " ").trim(), ...place }),
    done: ({ told }) => [words.done(told)],
  });
  message.focus();
}
