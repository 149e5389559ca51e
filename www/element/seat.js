/** @import { Context } from "../types.js" */
/** @import { Notice } from "../wasm.js" */
import { claimSeat } from "./storage.js";

/** Remembers the player's seat on the relay across reloads, and says so when they get another than they expected. */
export class Seat {
  #context;
  #record;
  /** The token that the running session was last welcomed with. */
  #token = "";

  /** @param {Context} context */
  constructor(context) {
    this.#context = context;
    this.#record = claimSeat([context.relay, context.entry.name, context.config.room], context.signal);
  }

  /** The name that took it, if any has. */
  get name() {
    return this.#record.read().name;
  }

  /** The token and the room to ask for. */
  kept() {
    return this.#record.read();
  }

  /**
   * Prepares for a new session. A seat belongs to the name that took it.
   * @param {string} name
   */
  takeAs(name) {
    this.#token = "";
    if (name === this.name) return;
    // Until the relay gives a token, one of our own keeps a second try from taking a second seat.
    this.#record.write({ name, token: crypto.getRandomValues(new Uint32Array(6)).join(), room: "" });
  }

  /** @param {string} room empty for any public one */
  moveTo(room) {
    this.#record.write({ token: "", room });
  }

  /** @param {Notice} notice from a session on the relay */
  hear(notice) {
    if (notice.type !== "welcome" || !notice.token) return;
    const { text, config, entry, hud } = this.#context;
    const asked = this.kept().room || config.room?.toLowerCase();
    if (asked?.startsWith("public-") && asked !== notice.room)
      hud().notices.add(text.moved(asked, notice.room));
    if (this.#token && this.#token !== notice.token)
      hud().notices.add(entry.turns ? text.forfeited : text.seatLost);
    this.#token = notice.token;
    this.#record.write({ token: notice.token, room: notice.room });
  }
}
