/** @import { Config, Net } from "./types.js" */
/** @import { WarpbackStats } from "./element.js" */
import { h, settled, stylesheet } from "./dom.js";
import { pickLang, untrusted } from "./site.js";
import { Visit } from "./visit.js";

/** `<warpback-game>`. Each set of attributes gets a visit of its own. */
class WarpbackGame extends HTMLElement {
  static observedAttributes = ["game", "room", "name", "relay", "spectate", "offline", "lang", "seats", "private", "turn-seconds"];

  /** Outlives visits, so that full screen does too. */
  #frame = h("div", "frame");
  #sheet = stylesheet("warpback.css");
  #styled = settled(this.#sheet);
  /** @type {Visit | null} */
  #visit = null;
  #queued = false;
  /** @type {Config["level"]} */
  #level = null;
  /** @type {Net} */
  #net = { open: false, delay: 0, jitter: 0, threshold: null, ghost: true };

  constructor() {
    super();
    this.attachShadow({ mode: "open", delegatesFocus: true }).append(this.#sheet, this.#frame);
  }

  connectedCallback() {
    if (this.#visit) this.#visit.sync();
    else this.#restart();
  }

  /** A framework moves a node by taking it out and putting it back, and play goes on through that. */
  disconnectedCallback() {
    queueMicrotask(() => this.isConnected || this.#stop());
  }

  /** @param {string} name @param {string | null} before @param {string | null} after */
  attributeChangedCallback(name, before, after) {
    if (before === after) return;
    if (name === "game") this.#net.threshold = null;
    this.#restart();
  }

  /** @returns {WarpbackStats} */
  stats() {
    const stats = this.isConnected ? this.#visit?.session?.stats() : null;
    const { tick = 0, players = 0, position = null, rtt_ms = 0, drift = 0, warps = 0, desyncs = 0 } = stats ?? {};
    const connection = stats?.connection ?? (this.isConnected && !this.#visit?.ended ? "connecting" : "closed");
    return { connection, tick, players, position, rtt_ms, drift, warps, desyncs };
  }

  /** For the kit's own tests. */
  get [Symbol.for("warpback.session")]() {
    return this.#visit?.session ?? null;
  }

  #stop() {
    this.#visit?.stop();
    this.#visit = null;
    this.#frame.replaceChildren();
  }

  /** Attributes set together cost one restart. */
  #restart() {
    if (this.#queued) return;
    this.#queued = true;
    queueMicrotask(() => {
      this.#queued = false;
      const config = this.#config();
      this.#level = null;
      this.#stop();
      if (!this.isConnected) return;
      this.#visit = new Visit(this.#frame, this.#styled, config, this.#net, (type, detail) =>
        this.dispatchEvent(new CustomEvent(type, { detail })),
      );
    });
  }

  /** @returns {Config} */
  #config() {
    const get = (/** @type {string} */ name) => this.getAttribute(name)?.trim() || null;
    // Some frameworks write a false flag out.
    const flag = (/** @type {string} */ name) => this.hasAttribute(name) && get(name) !== "false";
    const seats = Math.floor(Number(get("seats")));
    return {
      game: get("game"),
      room: get("room"),
      name: get("name"),
      lastName: this.#visit?.lastName ?? "",
      relay: get("relay"),
      trusted: !untrusted.has(this),
      seats: seats > 0 ? Math.min(seats, 999) : null,
      turnSeconds: Number(get("turn-seconds")) || null,
      private: flag("private"),
      spectate: flag("spectate"),
      offline: flag("offline"),
      lang: pickLang(this.closest("[lang]")?.getAttribute("lang") ?? document.documentElement.lang),
      level: this.#level,
      moveTo: (room, level) => {
        this.#level = level;
        this.setAttribute("room", room);
        this.setAttribute("private", "");
      },
    };
  }
}

if (!customElements.get("warpback-game")) customElements.define("warpback-game", WarpbackGame);
