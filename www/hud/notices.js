/** @import { Standing } from "../types.js" */
import { h, setText } from "../dom.js";
import { NoticeQueue } from "./notice-queue.js";

/** Of the things that stand, only the first in this order shows. */
const TOPICS = /** @type {const} */ (["lost", "stale", "closed", "session"]);

/**
 * The line that explains what has happened. A notice passes, and shows once its turn has come. What *stands* stays for
 * as long as it is true: a sentence for when no notice shows, and a button that offers a way out.
 */
export class Notices {
  line = h("p", { className: "note", role: "status" });
  offers = h("div", "offers");

  #queue = new NoticeQueue();
  /** @type {Partial<Record<(typeof TOPICS)[number], Standing>>} */
  #standing = {};

  /** @type {NoticeQueue["add"]} */
  add(text, topic) {
    this.#queue.add(text, topic);
    this.#show();
  }

  /** @type {NoticeQueue["withdraw"]} */
  withdraw(topic) {
    this.#queue.withdraw(topic);
    this.#show();
  }

  /** @type {NoticeQueue["pass"]} */
  pass(ms) {
    this.#queue.pass(ms);
    this.#show();
  }

  /** @param {(typeof TOPICS)[number]} topic */
  standing(topic) {
    return this.#standing[topic];
  }

  /**
   * @param {(typeof TOPICS)[number]} topic
   * @param {Standing} [standing] nothing, once it is no longer true
   */
  stand(topic, standing) {
    this.#standing[topic] = standing;
    this.#show();
  }

  #show() {
    const { text = "", offer = null } = TOPICS.map((topic) => this.#standing[topic]).find(Boolean) ?? {};
    setText(this.line, this.#queue.current || text);
    if (this.offers.firstChild !== offer) this.offers.replaceChildren(...(offer ? [offer] : []));
  }
}
