import { askCode, newCode, roomLink } from "./codes.js";
import { button, every, h, onEnter, stylesheet } from "./dom.js";
import { locate } from "./files.js";
import { getJson } from "./site.js";
const TEXT = {
en: {
pitch: "Pick a game. You will be playing in a moment, with bots if nobody is about.",
quick: "Quick match",
offline: "Play offline",
private: "Private room",
playing: ( count) => `${count} playing`,
rooms: "Rooms",
none: "No rooms are open. Start one with a quick match.",
noRelay: "There is no relay here, so games run offline against bots.",
down: "The relay does not answer, so games run offline against bots.",
watching: ( count) => `${count} watching`,
join: "Join",
watch: "Watch",
code: "Have a code?",
noCode: "No room has that code.",
guessing: "Too many wrong codes. Wait a minute.",
seats: "Seats, with bots in the empty ones",
timer: "Seconds a turn",
unlisted: "It is not listed. Friends join by its code or its invite link.",
make: "Make the room",
cancel: "Cancel",
},
ja: {
pitch: "ゲームを選べば、すぐにあそべます。人がいなければボットが相手です。",
quick: "すぐにあそぶ",
offline: "オフラインであそぶ",
private: "プライベート",
playing: ( count) => `${count}人がプレイ中`,
rooms: "ルーム",
none: "ルームはまだありません。「すぐにあそぶ」で始めましょう。",
noRelay: "リレーがないため、ボットとのオフライン対戦になります。",
down: "リレーが応答しないため、ボットとのオフライン対戦になります。",
watching: ( count) => `観戦 ${count}人`,
join: "参加",
watch: "観戦",
code: "コードで参加",
noCode: "そのコードのルームはありません。",
guessing: "まちがいが多すぎます。1分ほどお待ちください。",
seats: "席の数（空席はボット）",
timer: "1手の持ち時間（秒）",
unlisted: "一覧には出ません。コードか招待リンクで参加できます。",
make: "ルームを作る",
cancel: "やめる",
},
};
const REFRESH_MS = 3000;
const MAX_ROOMS_SHOWN = 50;
const TURN_SECONDS = [5, 15, 30, 60, 120];
export function createLobby({ site, lang, relay, link, signal }) {
const text = TEXT[lang];
const title = ( game) => game.words?.[lang]?.[0] ?? game.name;
const counts = site.games.map(() => h("span", "count"));
const [rooms, says] = [h("ul", "rooms"), h("p", { role: "status" }, relay ? "" : text.noRelay)];
const dialog = h("dialog", "");
let shown = "";
function card(game, index) {
const href = link({ game: game.name });
const picture = h("a", { href, className: "picture", tabIndex: -1, ariaHidden: "true" }, game.poster ? h("img", { src: `${locate(game.poster)}`, alt: "" }) : "");
const choices = h("div", "choices", h("a", { href, className: "button main" }, relay ? text.quick : text.offline), relay ? button(text.private, () => askOptions(game)) : "");
return h("article", { ariaLabel: title(game) }, picture, counts[index], h("h2", "", title(game)), h("p", "", game.words?.[lang]?.[1] ?? ""), choices);
}
function askOptions(game) {
const [least, usual, most] = game.seats;
const choice = (label, values, usual) => {
const select = h("select", "", ...values.map((value) => h("option", { selected: value === usual }, `${value}`)));
return [h("label", "", label, select), select];
};
const seats = least < most ? choice(text.seats, Array.from({ length: most - least + 1 }, (_, more) => least + more), usual) : null;
const timer = game.turns ? choice(text.timer, TURN_SECONDS, TURN_SECONDS[1]) : null;
const options = () => ({ ...(seats && { seats: seats[1].value }), ...(timer && { "turn-seconds": timer[1].value }) });
const make = button(text.make, () => location.assign(link({ game: game.name, room: newCode(), private: "", ...options() })), "button main");
const choices = h("div", "choices", make, button(text.cancel, () => dialog.close()));
dialog.replaceChildren(h("h2", "", `${title(game)} · ${text.private}`), h("p", "", text.unlisted), seats?.[0] ?? "", timer?.[0] ?? "", choices);
dialog.ariaLabel = text.private;
dialog.showModal();
}
function row(listing) {
const { game, room, players, seats, spectators } = listing;
const entry = site.games.find(({ name }) => name === game);
const join = players < seats ? h("a", { className: "button main", href: roomLink(listing, link) }, text.join) : "";
const people = h("span", "", `${players}/${seats}`, spectators ? ` · ${text.watching(spectators)}` : "");
const watch = h("a", { className: "button", href: roomLink(listing, link, { spectate: "" }) }, text.watch);
return h("li", "", h("b", "", entry ? title(entry) : game), h("bdi", "", room), people, join, watch);
}
async function refresh() {
if (!relay || document.hidden) return;
const listed = await getJson("api/rooms", relay).then(({ rooms }) => [...rooms]).catch(() => null);
if (shown === (shown = JSON.stringify(listed))) return;
says.textContent = !listed ? text.down : listed.length ? "" : text.none;
site.games.forEach(({ name }, index) => {
const count = listed?.reduce((sum, room) => sum + (room.game === name ? room.players : 0), 0);
counts[index].textContent = count === undefined ? "" : text.playing(count);
counts[index].classList.toggle("live", !!count);
});
rooms.replaceChildren(...(listed ?? []).sort((a, b) => b.players - a.players).slice(0, MAX_ROOMS_SHOWN).map(row));
}
const code = h("input", { placeholder: "k3x-9bq", maxLength: 500, autocomplete: "off", autocapitalize: "off", spellcheck: false });
const wrong = h("p", { role: "alert" });
async function enterCode() {
if (!code.value.trim() || !relay) return;
const answer = await askCode(code.value, relay);
if (answer?.ok) location.assign(roomLink(await answer.json(), link));
else wrong.textContent = !answer ? text.down : answer.status === 429 ? text.guessing : text.noCode;
}
onEnter(code, enterCode);
refresh();
every(signal, REFRESH_MS, refresh);
const joining = relay ? h("div", "code", h("label", "", text.code, code), button(text.join, enterCode), wrong) : "";
return h(
"div",
"lobby",
stylesheet("lobby.css"),
h("div", "top", h("p", "pitch", text.pitch), joining),
h("div", "games", ...site.games.map(card)),
h("section", "", relay ? h("h2", "", text.rooms) : "", says, rooms),
dialog,
);
}