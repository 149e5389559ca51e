/** @import { Context } from "../types.js" */
/** @import { Notice } from "../wasm.js" */
import { isPublicRoom } from "./addresses.js";
import { newSecret } from "./player.js";
import { claimSeat, record } from "./storage.js";

/** How long the relay keeps a seat whose connection is lost. */
const GRACE_MS = 20_000;

/** Remembers the player's seat on the relay across reloads, and says so when they get another than they expected. */
export class Seat {
  #context;
  #record;
  /** A closed tab's seat record goes with it, so this is how the next tab finds the room that is keeping the seat. */
  #left;
  /** The token that the running session was last welcomed with. */
  #token = "";
  /** The score when the link was last lost. */
  #score = 0;

  /** @param {Context} context */
  constructor(context) {
    this.#context = context;
    this.#record = claimSeat([context.relay, context.entry.name, context.config.room], context.signal);
    this.#left = record("left", JSON.stringify([context.relay, context.entry.name]));
    addEventListener("pagehide", ({ persisted }) => persisted || this.#noteLeaving(), {
      signal: context.signal,
    });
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
    const left = this.#left.read();
    const room = !this.#context.config.room && Date.now() - left.at < GRACE_MS ? left.room : "";
    // Until the relay gives a token, one of our own keeps a second try from taking a second seat.
    this.#record.write({ name, alias: "", token: newSecret(), room });
  }

  /**
   * Remembers a new name, so that a reload keeps it.
   * @param {string} alias
   */
  rename(alias) {
    this.#record.write({ alias });
  }

  /** @param {string} room empty for any public one */
  moveTo(room) {
    this.#record.write({ token: "", room });
  }

  /** @param {Notice} notice from a session on the relay */
  hear(notice) {
    const { text, about, config, entry, game, hud, session } = this.#context;
    if (notice.type === "connection" && notice.state === "reconnecting")
      this.#score = session()?.stats().score ?? 0;
    if (notice.type !== "welcome" || !notice.token) return;
    const asked = this.kept().room || config.room?.toLowerCase();
    if (asked && isPublicRoom(asked) && asked !== notice.room)
      hud().notices.add(text.moved(asked, notice.room));
    if (this.#token && this.#token !== notice.token) {
      // The relay follows this with the run's exact end, if it knows that.
      const lapsed = text.lapsed(`${about.score_label} ${game().format_score(this.#score)}`, false);
      hud().notices.add(entry.turns ? text.forfeited : lapsed, "seat");
    }
    this.#token = notice.token;
    if (this.#left.read().at) this.#left.write({ room: "", at: 0 });
    this.#record.write({ token: notice.token, room: notice.room });
  }

  #noteLeaving() {
    if (this.#token && !this.#context.config.room)
      this.#left.write({ room: this.kept().room, at: Date.now() });
  }
}
