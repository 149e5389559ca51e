import "./warpback.js";
import { h, onEnter } from "./dom.js";
import { loadSite, loadText, pickLang, untrusted } from "./site.js";

const find = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const room = /** @type {HTMLInputElement} */ (find("#room"));
const query = new URLSearchParams(location.search);
const game = document.createElement("warpback-game");

// Anyone can write a link, so a relay named by one never gets to supply code.
if (query.has("relay")) untrusted.add(game);

/** Brings the page in line with the query. */
async function show() {
  const lang = (document.documentElement.lang = game.lang = pickLang(query.get("lang")));
  for (const name of ["game", "room", "name", "relay", "spectate", "offline", "seats"]) {
    const value = query.get(name);
    if (value === null) game.removeAttribute(name);
    else game.setAttribute(name, value);
  }
  room.value = query.get("room") ?? "";
  const other = lang === "ja" ? "en" : "ja";
  Object.assign(find("#lang"), { lang: other, textContent: lang === "ja" ? "English" : "日本語", onclick: () => go("lang", other) });

  const [text, site] = await Promise.all([loadText(lang), loadSite()]);
  room.placeholder = room.ariaLabel = text.room;
  find("#go").textContent = text.go;
  const current = query.get("game") || site.games[0]?.name;
  const tabs = site.games.map(({ name }) => h("button", { ariaCurrent: `${name === current}`, onclick: () => go("game", name) }, name));
  find("nav").ariaLabel = text.games;
  find("nav").replaceChildren(...tabs);
}

/** @param {string} name @param {string} value empty to drop it */
function go(name, value) {
  if ((query.get(name) ?? "") === value) return game.focus();
  if (value) query.set(name, value);
  else query.delete(name);
  history.replaceState(null, "", `?${query}`);
  /** @type {HTMLElement} */ (document.activeElement).blur();
  show();
}

const enterRoom = () => go("room", room.value.trim());
onEnter(room, enterRoom);
find("#go").onclick = enterRoom;
find("header").onmousedown = (event) => {
  if (/** @type {Element} */ (event.target).closest("input, button")) return;
  event.preventDefault();
  game.focus();
};

game.addEventListener("ready", (event) => {
  const { title } = /** @type {CustomEvent} */ (event).detail;
  // A player who takes a course to a new room has changed the attribute.
  if (game.getAttribute("room") !== query.get("room")) go("room", game.getAttribute("room") ?? "");
  document.title = `${title} · Warpback`;
  if (document.activeElement === document.body) game.focus();
});

// If the site does not load, the element says so.
show().catch(() => {});
find("main").append(game);
