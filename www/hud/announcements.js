/** @import { Context } from "../types.js" */
import { closeButton, h, scroller, setText } from "../dom.js";
import { leaveFocusWithGame } from "../input/focus.js";
import { NoticeQueue } from "./notice-queue.js";

/** A player is not waiting for an announcement, so it stays this many times as long as a notice would. */
export const LINGER = 3;

/**
 * The banner with the host's announcements. Each is shown in its turn, until it has been read or the player closes it.
 * @param {Context} context
 */
export function createAnnouncements(context) {
  const { text, hud } = context;
  const queue = new NoticeQueue();
  const words = h("bdi", "");
  const close = closeButton(text.close, () => pass(Infinity));
  leaveFocusWithGame(close, context);
  const line = h("p", { role: "alert" }, h("b", "host", text.host), " ", words);
  const element = h("div", { className: "announcement card", hidden: true }, scroller(line), close);

  /** @param {number} ms time for which the banner has been in sight */
  function pass(ms) {
    queue.pass(ms / LINGER);
    if (!queue.current) hud().takeFocusFrom(element);
    element.hidden = !queue.current;
    setText(words, queue.current);
  }

  return {
    element,
    pass,
    /** @param {string} announcement */
    add(announcement) {
      queue.add(announcement);
      pass(0);
    },
  };
}
