// The replay viewer. It fills the element: alone for the `replay` attribute, and otherwise in front of a game.
//
//   file.js        gets the replay's bytes
//   projection.js  chooses the code that runs them: `projector.js` in the page, or in a sandboxed frame with `frame.js`
//   transport.js   pause, speed, whom to follow, and the keys; `scrubber.js` is the bar with the marks
//   details.js     whose replay it is, what has been verified, and the link and the file

/** @import { Config, Emit, ReplaySource, ReplayText } from "../types.js" */
/** @import { About } from "../wasm.js" */
/** @import { ReplaySummary } from "./viewer.js" */
/** @import { Order, Report } from "./messages.js" */
import { button, closeButton, h, scroller, settled, stylesheet } from "../dom.js";
import { findRelay } from "../element/addresses.js";
import { SITE } from "../files.js";
import { loadText } from "../text/index.js";
import { createDetails } from "./details.js";
import { Refusal, isId, loadReplay } from "./file.js";
import { startProjection } from "./projection.js";
import { Transport } from "./transport.js";

/** The refusals that may not come again. */
const PASSING = ["unreachable", "viewer_missing", "frame_barred"];
/** The refusals of a replay that the relay's own page may be able to run. */
const FOR_LACK_OF_CODE = ["other_rules", "no_game", "newer", "frame_barred"];

/**
 * What the viewer knows of the visit that has opened it.
 * @typedef {object} Host
 * @property {HTMLElement} stage the game's, which is hidden while the viewer is open
 * @property {Config} config
 * @property {Emit} emit
 * @property {AbortSignal} signal aborts when the visit ends
 * @property {() => void} leaveRoom gives the player's seat up
 */

/** @param {Host} host */
export async function createViewer(host) {
  const sheet = stylesheet("replay/replay.css");
  host.stage.after(sheet);
  const [text] = await Promise.all([loadText("replay", host.config.lang), settled(sheet)]);
  return new Viewer(host, text);
}

export class Viewer {
  #host;
  #text;
  #relay;
  /** Whether there is no game behind it. */
  #isAlone;
  #element = h("section", { className: "replay", tabIndex: 0 });
  /** It aborts when the replay is closed or replaced. */
  #showing = new AbortController();
  /** @type {Transport | null} */
  #transport = null;
  #hasFailed = false;
  /** Closes the sheet of details, and returns whether it was open. */
  #closeSheet = () => false;

  /**
   * @param {Host} host
   * @param {ReplayText} text
   */
  constructor(host, text) {
    this.#host = host;
    this.#text = text;
    const found = findRelay(host.config);
    this.#relay = found instanceof URL ? found : null;
    this.#isAlone = !!host.config.replay;
    this.#element.ariaLabel = text.title;
    this.#element.onkeydown = (event) => this.#press(event);
    host.signal.addEventListener("abort", () => this.#showing.abort());
  }

  /** Returns what the element's `stats()` says while there is no game. */
  stats() {
    const connection = this.#hasFailed ? "closed" : this.#transport ? "offline" : "connecting";
    return {
      connection: /** @type {"closed" | "offline" | "connecting"} */ (connection),
      tick: this.#transport?.tick,
    };
  }

  /**
   * @param {ReplaySource | null} source null asks for a file
   * @param {number | null} [seat] whom to follow, if not the player whose replay it is
   */
  async show(source, seat) {
    const { stage, config } = this.#host;
    if (this.#host.signal.aborted) return;
    const picture = h("div", "picture");
    const bar = h("progress", { ariaLabel: this.#text.loading });
    const signal = this.#begin(picture, bar, h("header", "", ...this.#closeButton()));
    // A game that is out of sight lets go of its controls, and its player is sheltered.
    stage.hidden = true;
    if (!this.#element.isConnected) stage.before(this.#element);
    if (!this.#isAlone) this.#element.focus({ preventScroll: true });
    if (!source) return this.#showCard(this.#text.choose, [this.#filePicker()]);

    /** @param {string} reason */
    const fail = (reason, game = "") => signal.aborted || this.#fail(reason, { source, seat, game });
    let game = "";
    try {
      const replay = await loadReplay(source, this.#relay);
      game = replay.game;
      /** @param {Report} report */
      const hear = async (report) => {
        const projector = await starting;
        if (signal.aborted) return;
        if (report.type === "failed") fail(report.reason, game);
        else if (report.type === "progress") bar.value = report.share;
        else if (report.type !== "ready") this.#transport?.hear(report);
        else this.#start({ ...report, ...replay, source, seat }, projector, picture);
      };
      if (signal.aborted) return;
      const starting = startProjection(replay, { config, relay: this.#relay }, { picture, hear, signal });
      await starting;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      fail(error.message, game);
    }
  }

  /**
   * Ends whatever is on show, and puts these in its place.
   * @param {HTMLElement[]} content
   */
  #begin(...content) {
    const hadFocus = this.#element.matches(":focus-within");
    this.#showing.abort();
    this.#showing = new AbortController();
    [this.#transport, this.#hasFailed] = [null, false];
    this.#element.replaceChildren(...content);
    if (hadFocus) this.#element.focus({ preventScroll: true });
    return this.#showing.signal;
  }

  /**
   * @param {{ summary: ReplaySummary, about: About, game: string, bytes: Uint8Array<ArrayBuffer>, source: ReplaySource, seat?: number | null }} replay
   * @param {(order: Order) => void} order
   * @param {HTMLElement} picture
   */
  #start(replay, order, picture) {
    const { summary, about, game, source, seat } = replay;
    const [text, { config, emit }] = [this.#text, this.#host];
    const link = isId(source) ? `${this.#relay}?replay=${source}` : null;
    const details = createDetails({ ...replay, link }, text, config.lang, this.#element);
    const transport = new Transport({ summary, about, text, order, seat: seat ?? summary.claims[0]?.seat });
    const canRace = summary.has_ghost && about.ghost_laps && SITE.games.some(({ name }) => name === game);
    if (canRace) transport.element.append(button(text.race, () => this.#race(replay), "button race"));
    picture.onclick = () => details.close() || transport.toggle();
    const header = h(
      "header",
      "",
      details.heading,
      details.share,
      transport.mute,
      ...this.#closeButton(game),
    );
    // The picture stays where it is, because a frame that is moved loads again.
    for (const part of [...this.#element.children]) if (part !== picture) part.remove();
    picture.before(header);
    picture.after(details.sheet, transport.caption, transport.element);
    this.#transport = transport;
    this.#closeSheet = details.close;
    this.#element.onpointerup = () => transport.noteGesture();
    // Whoever has opened a replay from a game has pressed something, so the browser allows sound.
    if (!this.#isAlone) transport.noteGesture();
    if (this.#isAlone) emit("ready", { game, title: about.title });
  }

  /** @param {{ summary: ReplaySummary, game: string, bytes: Uint8Array }} replay */
  async #race({ summary, game, bytes }) {
    const { raceGhost } = await import("../element/ghost-laps.js");
    const lap = { name: summary.claims[0]?.name ?? "", bytes };
    if (!this.#isAlone) this.#close();
    await raceGhost(this.#host, { game, level: summary.level, levelId: summary.level_id ?? "", lap });
  }

  /**
   * A site's own page has nothing to go back to from a replay that it has named.
   * @param {string} [game]
   */
  #closeButton(game) {
    const { arcade } = this.#host.config;
    if (!this.#isAlone) return [closeButton(this.#text.back, () => this.#close())];
    const isHere = SITE.games.some(({ name }) => name === game);
    const leave = () => (game && isHere ? arcade?.go("game", game) : arcade?.go("replay", ""));
    return arcade ? [closeButton(this.#text.close, leave)] : [];
  }

  #close() {
    const { stage } = this.#host;
    this.#begin();
    this.#element.remove();
    stage.hidden = false;
    /** @type {HTMLElement | null} */ (stage.querySelector(".veil input, canvas"))?.focus({
      preventScroll: true,
    });
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (!(event.key === "Escape" ? this.#escape() : this.#transport?.press(event))) return;
    event.preventDefault();
    event.stopPropagation();
  }

  /** Returns whether there was anything to close. */
  #escape() {
    if (this.#closeSheet()) return true;
    if (!this.#isAlone) this.#close();
    return !this.#isAlone;
  }

  /**
   * @param {string} reason
   * @param {{ source: ReplaySource, seat?: number | null, game: string }} replay
   */
  #fail(reason, { source, seat, game }) {
    const [text, { config, emit }] = [this.#text, this.#host];
    const sentence =
      Object.entries(text.refusals).find(([key]) => key === reason)?.[1] ?? text.refusals.crashed;
    const message = sentence.replace("GAME", game);
    const choices = [];
    if (PASSING.includes(reason)) choices.push(button(text.tryAgain, () => this.show(source, seat)));
    const isElsewhere = this.#relay && isId(source) && !location.href.startsWith(`${this.#relay}?`);
    if (isElsewhere && FOR_LACK_OF_CODE.includes(reason)) {
      const href = `${this.#relay}?replay=${source}`;
      choices.push(h("a", { className: "button", href, target: "_blank" }, text.relayPage));
    }
    if (source instanceof File) choices.push(this.#filePicker());
    this.#showCard(message, choices);
    this.#hasFailed = true;
    if (config.replay) emit("error", { reason: "bad_replay", message });
  }

  /**
   * @param {string} message
   * @param {HTMLElement[]} choices
   */
  #showCard(message, choices) {
    const words = scroller(h("p", { className: "message", role: "alert" }, message));
    const card = h("div", "card", words, h("div", "choices", ...choices));
    this.#begin(h("header", "", ...this.#closeButton()), h("div", "refusal", card));
  }

  #filePicker() {
    const picker = h("input", { type: "file", onchange: () => this.show(picker.files?.[0] ?? null) });
    return button(this.#text.pick, () => picker.click());
  }
}
