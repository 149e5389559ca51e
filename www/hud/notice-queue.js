// Decides which notice shows. It has no DOM and no clock, so it is tested without a browser.

/** Past this many, the oldest of those that wait is dropped. */
const MAX_NOTICES = 8;
const LEAST_MS = 3000;
const MOST_MS = 10_000;
const MS_A_BYTE = 45;

/**
 * How long a sentence takes to read while playing. It counts bytes, since a kanji says about as much as three letters.
 * @param {string} text
 */
const readingMs = (text) => Math.min(LEAST_MS + new TextEncoder().encode(text).length * MS_A_BYTE, MOST_MS);

/** Sentences that are each shown for long enough to read, in the order in which they came. */
export class NoticeQueue {
  /** @type {{ text: string, topic?: string, msLeft: number }[]} */
  #notices = [];

  /** The sentence to show now; empty if there is none. */
  get current() {
    return this.#notices[0]?.text ?? "";
  }

  /**
   * @param {string} text
   * @param {string} [topic] by which it can be withdrawn
   */
  add(text, topic) {
    // The same sentence twice running would look like one, but after another it may be news again.
    const last = this.#notices.at(-1);
    if (last?.text === text) last.msLeft = readingMs(text);
    else this.#notices.push({ text, topic, msLeft: readingMs(text) });
    if (this.#notices.length > MAX_NOTICES) this.#notices.splice(1, 1);
  }

  /**
   * Drops the notices that are no longer true.
   * @param {string} topic
   */
  withdraw(topic) {
    this.#notices = this.#notices.filter((notice) => notice.topic !== topic);
  }

  /** @param {number} ms time for which the current notice has been in sight */
  pass(ms) {
    const [current] = this.#notices;
    if (!current) return;
    current.msLeft -= ms;
    if (current.msLeft <= 0) this.#notices.shift();
  }
}
