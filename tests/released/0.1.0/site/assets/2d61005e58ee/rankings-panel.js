import { every, h } from "./dom.js";
import { addPanel } from "./panel.js";
import { getJson } from "./site.js";
import { record } from "./storage.js";
const REFRESH_MS = 3000;
const TEXT = {
en: {
loading: "Loading…",
empty: "Nobody is ranked yet. Finish a go and be the first.",
failed: "The rankings could not be loaded. Trying again…",
rules: "Each name's best go online, in a room of the usual size.",
onLevel: ( name,  reversed) => `Each name's best online on “${name}”${reversed ? ", reversed" : ""}.`,
offline: "Offline play is not ranked. Your best stays in this browser.",
noBest: "You have no best yet.",
},
ja: {
loading: "読み込み中…",
empty: "まだ記録がありません。一番乗りを目指そう！",
failed: "ランキングを読み込めませんでした。再試行しています…",
rules: "標準人数のルームで出した、名前ごとの最高記録です。",
onLevel: ( name,  reversed) => `「${name}」${reversed ? "（逆走）" : ""}での、名前ごとの最高記録です。`,
offline: "オフラインの記録はランキングに載りません。自己ベストはこのブラウザにだけ保存されます。",
noBest: "自己ベストはまだありません。",
},
};
export async function createPanel(context, close, standing) {
const { stage, game, relay, text, about, signal, session, levels } = context;
const words = TEXT[stage.lang === "ja" ? "ja" : "en"];
const say = ( message) => h("p", { role: "status" }, message);
const body = h("div", "entries", say(words.loading));
const element = await addPanel(context, "rankings", `${text.top} · ${about.title}`, close, [body]);
function personalBest() {
const { score } = record("best", game).read();
const line = about.timed ? levels?.best() && levels.bestLine() : score && `${text.best} · ${about.score_label} ${+score.toFixed(1)}`;
return [line ? h("p", "best", line) : h("p", "", words.noBest), say(words.offline)];
}
function table(entries) {
const digits = about.timed ? 2 : entries.every(({ score }) => Number.isInteger(score)) ? 0 : 1;
const heads = ["#", text.player, ...(about.timed ? [about.time_label] : [about.score_label, about.tally_label])].slice(0, about.tally_label ? 4 : 3).map((label) => h("th", "", label));
const rows = entries.map(({ rank, name, score, tally, at }) => {
const cells = [`${rank}`, h("bdi", "", name), score.toFixed(digits), `${tally}`].slice(0, heads.length).map((cell) => h("td", "", cell));
const title = `${name} · ${new Date(at * 1000).toLocaleDateString(stage.lang)}`;
return h("tr", { className: name === standing().name ? "you" : "", title }, ...cells);
});
return h("table", "", h("thead", "", h("tr", "", ...heads)), h("tbody", "", ...rows));
}
async function load() {
const offline = session()?.stats().connection === "offline" && !standing().preview;
if (!relay || offline) return personalBest();
try {
const { entries } = await getJson(`api/rankings/${game}${levels?.current ? `?level=${levels.current.id}` : ""}`, relay);
const rules = levels?.current ? words.onLevel(levels.current.level.name, levels.current.level.is_reversed) : words.rules;
return [entries.length ? table(entries) : say(words.empty), h("p", "rules", rules)];
} catch {
return [say(words.failed)];
}
}
let asked = 0;
let answered = 0;
let shown = "";
async function refresh() {
if (element.hidden || document.hidden) return;
const turn = ++asked;
const content = await load();
if (turn < answered) return;
answered = turn;
const now = content.map((node) => node.textContent).join() + standing().name;
if (now !== shown) body.replaceChildren(...content);
shown = now;
}
every(signal, REFRESH_MS, refresh);
return { element, refresh };
}