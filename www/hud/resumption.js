/** @import { Context } from "../types.js" */
/** @import { Notice } from "../wasm.js" */
import { h } from "../dom.js";

/**
 * Says what has become of the match after a restart or a lost link, and counts the players back in.
 * @param {Context} context
 */
export function createResumption({ text, about, entry, game, hud }) {
  const element = h("p", { className: "count", role: "status" });
  return {
    element,
    clear: () => element.replaceChildren(),
    /** @param {Notice} notice */
    hear(notice) {
      const { notices } = hud();
      switch (notice.type) {
        case "hold":
          if (notice.count === null) return element.replaceChildren();
          return element.replaceChildren(
            notice.count ? h("b", "", `${notice.count}`) : h("span", "", text.waiting),
          );
        case "new_match":
          return notices.add(text.newMatch[notice.cause]);
        case "lapsed": {
          const score = `${about.score_label} ${game().format_score(notice.score)}`;
          notices.withdraw("seat");
          return notices.add(entry.turns ? text.forfeited : text.lapsed(score, notice.finished), "seat");
        }
        case "unsent":
          return notices.add(notice.kept ? text.willSend : text.notSent, "unsent");
        case "welcome":
          return notices.withdraw("unsent");
      }
    },
  };
}
