import { h, settled, stylesheet } from "./dom.js";
import { pickLang, untrusted } from "./site.js";
import { Visit } from "./visit.js";
class WarpbackGame extends HTMLElement {
static observedAttributes = ["game", "room", "name", "relay", "spectate", "offline", "lang", "seats", "private", "turn-seconds"];
#frame = h("div", "frame");
#sheet = stylesheet("warpback.css");
#styled = settled(this.#sheet);
#visit = null;
#queued = false;
#level = null;
#net = { open: false, delay: 0, jitter: 0, threshold: null, ghost: true };
constructor() {
super();
this.attachShadow({ mode: "open", delegatesFocus: true }).append(this.#sheet, this.#frame);
}
connectedCallback() {
if (this.#visit) this.#visit.sync();
else this.#restart();
}
disconnectedCallback() {
queueMicrotask(() => this.isConnected || this.#stop());
}
attributeChangedCallback(name, before, after) {
if (before === after) return;
if (name === "game") this.#net.threshold = null;
this.#restart();
}
stats() {
const stats = this.isConnected ? this.#visit?.session?.stats() : null;
const { tick = 0, players = 0, position = null, rtt_ms = 0, drift = 0, warps = 0, desyncs = 0 } = stats ?? {};
const connection = stats?.connection ?? (this.isConnected && !this.#visit?.ended ? "connecting" : "closed");
return { connection, tick, players, position, rtt_ms, drift, warps, desyncs };
}
get [Symbol.for("warpback.session")]() {
return this.#visit?.session ?? null;
}
#stop() {
this.#visit?.stop();
this.#visit = null;
this.#frame.replaceChildren();
}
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
#config() {
const get = ( name) => this.getAttribute(name)?.trim() || null;
const flag = ( name) => this.hasAttribute(name) && get(name) !== "false";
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