import { button, every, h } from "./dom.js";
import { Hud } from "./hud.js";
import { namePrompt, reloadButton, showCard } from "./cards.js";
import { HOME, SITE, locate } from "./files.js";
import { getJson, loadText, loadWasm, relayBase } from "./site.js";
import { claimSeat, prefs } from "./storage.js";
const LOOK_AGAIN_MS = 4000;
const LOCAL = /^(localhost|127\.[\d.]+|\[::1]|)$/;
export class Visit {
session = null;
ended = false;
lastName;
#config;
#emit;
#abort = new AbortController();
#stage = h("div", "stage");
#parts =  (null);
#relay = null;
#whyOffline = "";
#name = "";
#waiting = "";
#online = false;
#awaitingRoom = false;
#ready = false;
#askedRelayForRules = false;
#hasCrashed = false;
#wasCutOff = false;
#endings = 0;
constructor(frame, styled, config, net, emit) {
this.#config = config;
this.#emit = emit;
this.lastName = config.lastName;
this.#stage.lang = config.lang;
frame.append(this.#stage);
this.#load(styled, net).catch((error) => this.#fail("load", error.message, reloadButton(config.lang)));
}
sync() {
this.#parts?.hud.sync();
}
stop() {
this.#abort.abort();
this.#endSession();
}
async #load(styled, net) {
const config = this.#config;
const stage = this.#stage;
const { signal } = this.#abort;
const bar = stage.appendChild(h("progress", ""));
const name = config.game ?? SITE.games[0]?.name;
const entry = SITE.games.find((game) => game.name === name);
const loading = entry && loadWasm(entry, locate, (fraction) => (bar.value = fraction));
const wording = loadText(config.lang).then((text) => ((bar.ariaLabel = text.loading), text));
const [text, game] = await Promise.all([wording, loading, styled]).finally(() => bar.remove());
if (!entry || !game) return this.#fail("unknown_game", text.noSuchGame(name, SITE.games.map((game) => game.name).join(", ")));
const about = game.about(config.lang);
const [look, point, pairing, lasting, levels] = await Promise.all([
about.looks ? import("./look.js") : null,
about.points ? import("./point.js") : null,
entry.turns ? import("./pairing.js") : null,
about.lasts ? import("./world.js") : null,
entry.levels && import("./levels.js"),
]);
if (signal.aborted) return;
const address = config.offline ? null : (config.relay ?? SITE.relay);
const relay = address === null ? null : relayBase(address, (!config.relay && HOME) || document.baseURI);
if (!relay) this.#whyOffline = address === null ? text.playingOffline : text.badRelay;
else if (relay.protocol === "http:" && location.protocol === "https:" && !LOCAL.test(relay.hostname)) this.#whyOffline = text.insecure;
else this.#relay = relay;
const context = {
game: name,
ranked: entry.ranked,
relay: this.#relay,
text,
about,
net,
stage,
signal,
canvas: h("canvas", { tabIndex: 0, role: "application", ariaLabel: about.title }),
session: () => this.session,
applyNet: () => this.session?.set_net(net.delay, net.jitter, net.threshold ?? about.warp_threshold, net.open && net.ghost),
goOffline: () => this.#goOffline(text.playingOffline),
invite: (room) => `${HOME ?? relay}?${new URLSearchParams({ game: name, room, ...(HOME && config.relay && { relay: `${relay}` }) })}`,
rejoin: () => this.#run(),
stale: () => this.#parts.hud.note(text.stale, false, reloadButton(config.lang)),
};
context.world = lasting?.createWorld({
context,
room: config.room,
note: (message) => this.#parts.hud.note(message),
taken: () => this.#recover("replaced", "another tab has this offline world"),
});
context.levels = levels?.createLevels({
context,
config,
entry,
game: () => this.#parts.game,
hud: () => this.#parts.hud,
run: (online) => (online || !this.#relay ? this.#run() : context.goOffline()),
});
const seat = claimSeat([this.#relay, name, config.room], signal);
this.#parts = { context, hud: new Hud(context), game, seat };
context.freeMouse = look?.bindLook(context);
point?.bindPoint(context);
if (!config.room) {
pairing?.pairUp(context, () => seat.read().room, (room) => {
seat.write({ token: "", room });
this.#run();
});
}
every(signal, LOOK_AGAIN_MS, () => this.#lookForRoom());
const player = config.name ?? (seat.read().name || this.lastName);
if (config.spectate) this.#run();
else if (player) this.#play(player);
else this.#askName();
}
#askName() {
this.#name = "";
this.#run();
namePrompt(this.#parts.context, this.#config, (name) => {
prefs.write({ name });
this.#play(name);
});
}
#play(name, online = true) {
const { seat } = this.#parts;
if (name && seat.read().name !== name) seat.write({ name, token: crypto.getRandomValues(new Uint32Array(6)).join(), room: "" });
this.#name = name;
if (name && !this.#config.name) this.lastName = name;
showCard(this.#stage);
this.#run(online);
}
#run(online = true) {
const { context, hud, seat } = this.#parts;
const { room, seats, lang, turnSeconds: turn_seconds } = this.#config;
const name = this.#name;
const url = online && this.#relay ? `ws${this.#relay.href.slice(4)}ws` : null;
const kept = url && name ? seat.read() : null;
this.#endSession();
this.#online = !!url;
this.#awaitingRoom = this.ended = false;
const opens = { seats, turn_seconds, private: this.#config.private || !!kept?.room };
const watcher = this.#config.spectate ? (this.#config.name ?? prefs.read().name) : this.#waiting;
const calm = matchMedia("(prefers-reduced-motion)").matches;
const options = { url, room: kept?.room || room, ...opens, name: name || watcher, spectate: !name, token: kept?.token || null, lang, calm };
const endings = this.#endings;
hud.begin(!!name);
hud.note(this.#whyOffline);
if (!context.world) return this.#start({ ...options, ...context.levels?.take() });
context.world.open(!!url, !!name).then((more) => endings === this.#endings && this.#start({ ...options, ...more }));
}
#start(options) {
const { context, hud, game } = this.#parts;
try {
const session = game.start(options, context.canvas, (notice) =>
queueMicrotask(() => this.session === session && this.#hear(notice)),
);
this.session = session;
} catch (error) {
return this.#fail("load", `${error}`);
}
context.applyNet();
hud.sync();
}
#goOffline(why) {
const { context, hud } = this.#parts;
this.#run(false);
hud.note(why, false, button(context.text.tryOnline, () => this.#run()));
}
#endSession() {
this.#endings++;
this.session?.stop();
if (!this.#hasCrashed) this.session?.free();
this.#hasCrashed = false;
this.session = null;
}
#hear(notice) {
const { context, hud, seat } = this.#parts;
const { type, ...detail } = notice;
if (notice.type === "ended") return this.#recover(notice.reason, notice.detail);
context.world?.hear(notice);
context.levels?.hear(notice);
hud.hear(notice);
if (notice.type === "welcome" && this.#wasCutOff && `${this.#relay}` === `${HOME}` && this.#config.trusted) this.#useRelaysRules();
if (notice.type === "connection" && notice.state === "reconnecting") this.#wasCutOff = true;
if (notice.type === "welcome") {
if (this.#online) this.#askedRelayForRules = false;
if (!this.#online || !notice.token) return;
const asked = seat.read().room || this.#config.room?.toLowerCase();
if (asked?.startsWith("public-") && asked !== notice.room) hud.note(context.text.moved(asked, notice.room));
seat.write({ token: notice.token, room: notice.room });
} else if (type === "ready") {
if (!this.#ready) this.#emit(type, { game: context.game, title: context.about.title });
this.#ready = true;
} else if (["join", "leave", "score", "gameover", "warp"].includes(type)) this.#emit(type, detail);
}
#recover(reason, detail) {
const { context, hud, seat } = this.#parts;
const { text } = context;
const { room, trusted } = this.#config;
this.#hasCrashed = reason === "crashed";
this.#wasCutOff ||= this.#hasCrashed;
if (reason === "no_such_code" && this.#config.private) reason = "no_room";
if (reason === "no_room" && this.#waiting) return this.#play(this.#waiting);
if (reason === "no_room") {
this.#run(false);
this.#awaitingRoom = true;
return hud.note(text.no_room, true);
}
if (reason === "unreachable" || reason === "busy" || reason === "origin") {
const isBarred = reason === "unreachable" && LOCAL.test(this.#relay?.hostname ?? "") && !LOCAL.test(location.hostname);
const message = isBarred ? text.local : text[reason];
this.#goOffline(message);
return this.#emit("error", { reason, message });
}
if (reason === "full" && this.#name && !room && seat.read().room) {
seat.write({ token: "", room: "" });
return this.#run();
}
if (reason === "versions" && trusted && !this.#askedRelayForRules) return void this.#useRelaysRules(detail);
const choose = ( name, online = true) => () => {
if (name || this.#config.spectate) return this.#play(name, online);
if (!online) [this.#relay, this.#whyOffline] = [null, text.playingOffline];
this.#askName();
};
const choices = [button(text.playOffline, choose(this.#name, false))];
if (reason === "replaced") choices.unshift(button(text.playHere, choose(this.#name)));
if (this.#relay && /malformed|crashed|away/.test(reason)) choices.unshift(button(text.tryOnline, choose(this.#name)));
if (reason === "full" && this.#name) choices.unshift(button(text.watch, () => this.#watchUntilFree()));
const page = h("a", { className: "button", href: `${this.#relay}?game=${context.game}`, target: "_blank", rel: "noopener" }, text.relayPage);
context.freeMouse?.();
const isForAuthor = this.#hasCrashed && LOCAL.test(location.hostname);
this.#fail(reason, (!isForAuthor && { ...text, ...context.world?.text, ...context.levels?.text }[reason]) || detail, ...choices, ...(reason === "versions" ? [page] : []));
console.info(`warpback: ${detail}`);
}
#watchUntilFree() {
const { context, hud } = this.#parts;
this.#waiting = this.#name;
this.#play("");
hud.note(context.text.full, false, button(context.text.play, () => this.#play(this.#waiting)));
}
async #useRelaysRules(detail) {
const reloads = this.#wasCutOff && location.origin + location.pathname === `${HOME}`;
this.#askedRelayForRules = true;
this.#wasCutOff = false;
const { session } = this;
const relay =  (this.#relay);
let next = () => void (detail && this.#recover("versions", detail));
try {
const theirs = await getJson("site.json", relay);
if (theirs.abi === SITE.abi) {
const entry = theirs.games.find(( game) => game.name === this.#parts.context.game);
const game = await loadWasm(entry, (path) => new URL(path, relay));
if (reloads && game !== this.#parts.game) return location.reload();
if (detail || game !== this.#parts.game) next = () => void this.#run();
this.#parts.game = game;
}
} catch {
}
if (this.session === session) next();
}
async #lookForRoom() {
if (!this.#awaitingRoom || !this.#relay || document.hidden) return;
const { session } = this;
const wanted = this.#config.room?.normalize("NFKC").toLowerCase();
const { rooms } = await getJson("api/rooms", this.#relay).catch(() => ({}));
const found = rooms?.some((it) => it.game === this.#parts.context.game && (wanted ? it.room === wanted : it.public));
if (found && this.session === session) this.#run();
}
#fail(reason, message, ...choices) {
if (this.#abort.signal.aborted) return;
this.#endSession();
this.ended = true;
showCard(this.#stage, h("p", { className: "message", role: "alert" }, message), h("div", "choices", ...choices));
this.#emit("error", { reason, message });
}
}