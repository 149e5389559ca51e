import { gameOverCard } from "./cards.js";
import { createChat } from "./chat.js";
import { bindControls } from "./controls.js";
import { button, every, h, iconButton } from "./dom.js";
import { createScoreboard } from "./scoreboard.js";
import { prefs } from "./storage.js";
const ICONS = {
chat: "M6 5h12q3 0 3 3v5q0 3-3 3h-6l-5 4v-4H6q-3 0-3-3V8q0-3 3-3",
full: "M4 9V4h5m6 0h5v5m0 6v5h-5m-6 0H4v-5",
invite: "M10 4a3.5 3.5 0 1 0 .01 0M3 20q1-6 7-6t7 6M19 7v6m-3-3h6",
levels: "M5 21V4m0 1q4-2 7 0t7 0v9q-4 2-7 0t-7 0",
net: "M3 13h4l3-8 4 14 3-6h4",
people: "M9 4a3.5 3.5 0 1 0 .01 0M2 20q1-6 7-6t7 6M16 5a3 3 0 0 1 0 6m2 3q3 1 4 6",
rankings: "M7 4h10v6a5 5 0 0 1-10 0zM7 6H3q0 5 4 6m10-6h4q0 5-4 6m-5 3v5m-4 0h8",
world: "M12 3a9 9 0 1 0 .01 0M3 12h18M12 3q-8 9 0 18 8-9 0-18",
sound: "M3 9h4l5-4v14l-5-4H3zM16 9q2 3 0 6m3-9q4 6 0 12",
};
const PATIENCE_MS = 5000;
export class Hud {
#context;
#chat;
#controls;
#tools;
#state = h("span", { role: "status" });
#room = h("bdi", "");
#lag = h("span", "lag");
#lost = h("div", { className: "note lost", role: "status" });
#lostAt = 0;
#name = "";
#note = h("div", { className: "note", role: "status" });
#over = h("div", "");
#preview = false;
#playing = false;
#touched = false;
#muted = prefs.read().muted;
#panels;
constructor(context) {
const { stage, canvas, text, about, ranked, net, signal, session, world, levels } = (this.#context = context);
const chat = (this.#chat = createChat(context));
const board = createScoreboard(context);
const mute = () => {
prefs.write({ muted: (this.#muted = !this.#muted) });
this.#applySound();
};
const toggleNet = () => this.showPanel("net");
const toggleRankings = () => ranked && this.showPanel("rankings");
const toggleWorld = () => world && this.showPanel("world");
const togglePeople = () => this.showPanel("people");
const toggleLevels = () => levels && this.showPanel("levels");
const frame =  (stage.parentElement);
const toggleFull = () => void (frame.matches(":fullscreen") ? document.exitFullscreen() : frame.requestFullscreen?.())?.catch(() => {});
const full = Object.assign(iconButton(text.fullScreen, ICONS.full, toggleFull), { hidden: !document.fullscreenEnabled });
const tools = (this.#tools = {
chat: iconButton(text.chat, ICONS.chat, chat.open),
people: iconButton(text.people, ICONS.people, togglePeople),
mute: iconButton(text.mute, ICONS.sound, mute),
net: iconButton(text.net, ICONS.net, toggleNet),
rankings: iconButton(text.rankings, ICONS.rankings, toggleRankings),
world: iconButton(world?.text.tool ?? "", ICONS.world, toggleWorld),
levels: iconButton(levels?.text.tool ?? "", ICONS.levels, toggleLevels),
invite: iconButton(text.invite, ICONS.invite, () => this.#invite()),
});
tools.rankings.hidden = !ranked;
tools.world.hidden = !world;
tools.levels.hidden = !levels;
tools.invite.classList.add("invite");
const help = h("p", "help", h("span", "for-keys", about.how_to_play.keys), h("span", "for-touch", about.how_to_play.touch));
stage.append(
canvas,
h("div", "hud corner", h("div", "badge", this.#state, this.#room, this.#lag), h("div", "tools", ...Object.values(tools), full)),
board.element,
chat.element,
h("div", "hud foot", this.#over, this.#lost, this.#note, help),
h("p", "hud note unfocused", text.unfocused),
);
const again = () => session()?.again();
this.#controls = bindControls(context, { KeyT: chat.open, KeyM: mute, KeyN: toggleNet, KeyR: toggleRankings, KeyO: toggleWorld, KeyP: togglePeople, KeyC: toggleLevels, KeyF: toggleFull, Enter: again });
for (const gesture of ["keydown", "pointerup"]) {
stage.addEventListener(gesture, () => {
this.#touched = true;
this.#applySound();
});
}
every(signal, 250, () => {
board.refresh();
this.#showState();
});
if (net.open) toggleNet();
}
begin(playing) {
this.#playing = playing;
this.#context.stage.classList.toggle("playing", playing);
this.#room.textContent = this.#name = "";
this.#fill(this.#over);
}
sync() {
this.#controls.sync();
this.#applySound();
}
note(message, preview = false, ...actions) {
this.#preview = preview;
this.#fill(this.#note, ...(message ? [h("span", "", message), ...actions] : []));
this.#note.classList.toggle("preview", preview);
this.#showState();
}
hear(notice) {
if (notice.type === "welcome") [this.#room.textContent, this.#name] = [notice.room, notice.token ? notice.name : ""];
else if (notice.type === "gameover") this.#fill(this.#over, gameOverCard(this.#context, notice, () => this.showPanel("rankings", true)));
else if (notice.type === "playing") this.#fill(this.#over);
else if (notice.type === "order" && notice.maker && !this.#chat.order) {
this.#chat.tell(this.#context.text.share(this.#room.textContent ?? ""));
}
this.#chat.hear(notice);
if (notice.type === "ready") this.#controls.restOffScreen();
if (notice.type === "gameover") this.#context.freeMouse?.();
if (/welcome|gameover|access|level/.test(notice.type)) this.#panels?.then((panels) => panels?.refresh());
this.#showState();
}
#fill(box, ...content) {
if (box.matches(":focus-within")) this.#context.canvas.focus();
box.replaceChildren(...content);
}
#showState() {
const { stage, text, net, session, goOffline } = this.#context;
const state = session()?.stats().connection ?? "closed";
const label = this.#preview ? text.preview : state === "online" && !this.#playing ? text.watching : text[state];
stage.dataset.state = state;
if (this.#state.textContent !== label) this.#state.textContent = label;
this.#lag.textContent = net.delay || net.jitter ? `+${net.delay}${net.jitter ? `±${net.jitter}` : ""} ms` : "";
const now = performance.now();
if (state !== "reconnecting") this.#lostAt = now;
if (now - this.#lostAt < PATIENCE_MS) this.#fill(this.#lost);
else if (!this.#lost.firstChild) this.#lost.append(h("span", "", text.lost), button(text.playOffline, goOffline));
}
#applySound() {
const { stage, session } = this.#context;
this.#tools.mute.ariaPressed = `${this.#muted}`;
if (this.#touched && !stage.matches(".veiled")) session()?.set_sound(!this.#muted);
}
async showPanel(name, open) {
const standing = () => ({ chat: this.#chat, name: this.#name, room: this.#room.textContent ?? "", preview: this.#preview });
this.#panels ??= import("./panels.js").then((module) => module.createPanels(this.#context, this.#tools, standing), this.#context.stale);
(await this.#panels)?.show(name, open);
}
async #invite() {
const { text, invite } = this.#context;
const link = invite(this.#room.textContent ?? "");
try {
await navigator.clipboard.writeText(link);
this.#chat.tell(text.copied);
} catch {
const field = h("input", { value: link, readOnly: true });
const label = h("label", "hud card link", text.copyThis, field);
field.onblur = () => setTimeout(() => label.remove());
this.#context.stage.append(label);
field.focus();
field.select();
}
}
}