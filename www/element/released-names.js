/** @import { Attendee, Notice, Session } from "../wasm.js" */

/** As many as a page of ABI 1 keeps in its log of chat. */
const MAX_SPEAKERS = 30;

/** Finds the ids behind names for a page of ABI 1, which lists people and sends them out by name. */
export class Names {
  /**
   * The room's first page of people, which is more than that page lists.
   * @type {Attendee[]}
   */
  #listed = [];
  /** @type {{ player: string, name: string }[]} */
  #speakers = [];

  /** @param {Notice} notice */
  hear(notice) {
    if (notice.type === "people") this.#listed = notice.people;
    if (notice.type === "history") this.#speakers = notice.lines;
    if (notice.type === "chat") this.#speakers = [...this.#speakers, notice].slice(-MAX_SPEAKERS);
  }

  /**
   * Returns the names of those who have a seat. That page asks twice a second, so the next answer is fresh.
   * @param {Session} session
   */
  seated(session) {
    session.list_people("");
    return this.#listed
      .filter(({ status }) => status === "playing" || status === "away")
      .map(({ name }) => name);
  }

  /**
   * Of several who share a name, it is the one who spoke last.
   * @param {string} name
   */
  playerCalled(name) {
    return (
      [...this.#listed, ...this.#speakers].reverse().find((person) => person.name === name)?.player ?? ""
    );
  }
}
