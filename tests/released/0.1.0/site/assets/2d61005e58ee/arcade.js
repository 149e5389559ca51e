import "./warpback.js";
import { h, onEnter } from "./dom.js";
import { HOME, SITE } from "./files.js";
import { loadText, pickLang, relayBase, untrusted } from "./site.js";
const find = ( selector) =>  (document.querySelector(selector));
const room =  (find("#room"));
const query = new URLSearchParams(location.search);
const game = document.createElement("warpback-game");
if (query.has("relay")) untrusted.add(game);
const ATTRIBUTES = ["game", "room", "name", "relay", "spectate", "offline", "seats", "private", "turn-seconds"];
const OF_A_ROOM = ["private", "turn-seconds"];
let shown = new AbortController();
function link(changes) {
const kept = [...query].filter(([name]) => ["relay", "lang", "embed"].includes(name));
return `?${new URLSearchParams([...Object.entries(changes), ...kept])}`;
}
const address = query.get("relay") ?? SITE.relay;
const relay = address === null ? null : relayBase(address, document.baseURI);
find("header").hidden = query.has("embed");
async function show() {
shown.abort();
const { signal } = (shown = new AbortController());
const lang = (document.documentElement.lang = game.lang = pickLang(query.get("lang")));
for (const name of ATTRIBUTES) {
const value = query.get(name);
if (value === null) game.removeAttribute(name);
else if (value !== game.getAttribute(name)) game.setAttribute(name, value);
}
const showGame = () => game.isConnected || find("main").replaceChildren(game);
const isAsked = ATTRIBUTES.some((name) => name !== "relay" && query.has(name));
if (isAsked) showGame();
room.value = query.get("room") ?? "";
const other = lang === "ja" ? "en" : "ja";
Object.assign(find("#lang"), { lang: other, textContent: lang === "ja" ? "English" : "日本語", onclick: () => go("lang", other) });
find("h1 a").setAttribute("href", link({}));
const text = await loadText(lang).catch(() => null);
if (!text) return void showGame();
const isLobby = !isAsked && SITE.games.length > 1;
room.placeholder = room.ariaLabel = text.room;
find("#go").textContent = text.go;
find(".room").hidden = isLobby;
const current = isLobby ? "" : query.get("game") || SITE.games[0]?.name;
const pick = ( name) => (isLobby ? location.assign(link({ game: name })) : go("game", name));
const tabs = SITE.games.map(({ name, words }) => h("button", { ariaCurrent: `${name === current}`, onclick: () => pick(name) }, words?.[lang]?.[0] ?? name));
const home = HOME ?? relay;
const attributes = () => [...query].filter(([name]) => ATTRIBUTES.includes(name));
const embed = async () => home && (await import("./embed.js")).showEmbed({ home, game: current, attributes: attributes(), lang });
Object.assign(find("#embed"), { hidden: isLobby || !home, title: text.embed, ariaLabel: text.embed, onclick: embed });
find("nav").ariaLabel = text.games;
find("nav").replaceChildren(...(tabs.length > 1 ? tabs : []));
if (!isLobby) return void showGame();
const { createLobby } = await import("./lobby.js");
if (!signal.aborted) find("main").replaceChildren(createLobby({ site: SITE, lang, relay, link, signal }));
}
function go(name, value) {
if ((query.get(name) ?? "") === value) return game.focus();
if (name === "game" && /^\w{3}-\w{3}$/.test(query.get("room") ?? "")) query.delete("room");
if (name !== "lang") for (const option of OF_A_ROOM) query.delete(option);
if (value) query.set(name, value);
else query.delete(name);
history.replaceState(null, "", `?${query}`);
(document.activeElement).blur();
show();
}
async function enterRoom() {
const typed = room.value.trim();
if (!relay || !/^\w{3}[- ]?\w{3}$/.test(typed.normalize("NFKC"))) return go("room", typed);
const { askCode, roomLink } = await import("./codes.js");
const answer = await askCode(typed, relay);
if (answer?.ok) location.assign(roomLink(await answer.json(), link));
else go("room", typed);
}
onEnter(room, enterRoom);
find("#go").onclick = enterRoom;
find("header").onmousedown = (event) => {
if ( (event.target).closest("a, input, button")) return;
event.preventDefault();
game.focus();
};
game.addEventListener("ready", (event) => {
const { title } =  (event).detail;
if (game.getAttribute("room") !== query.get("room")) {
query.set("room", (room.value = game.getAttribute("room") ?? ""));
query.set("private", "");
history.replaceState(null, "", `?${query}`);
}
document.title = `${title} · ${SITE.title}`;
if (document.activeElement === document.body && (self === top || document.hasFocus())) game.focus();
});
game.addEventListener("join", () => {
if (document.hidden && !document.title.startsWith("●")) document.title = `● ${document.title}`;
});
document.addEventListener("visibilitychange", () => (document.title = document.title.replace("● ", "")));
show();