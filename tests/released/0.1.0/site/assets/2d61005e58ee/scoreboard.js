import { h } from "./dom.js";
export function createScoreboard({ stage, text, about, session }) {
const heads = ["#", text.player, about.score_label, about.tally_label].slice(0, about.tally_label ? 4 : 3).map((label) => h("th", "", label));
const body = h("tbody", "");
const element = h("table", { className: "hud board", ariaLabel: text.scores }, h("thead", "", h("tr", "", ...heads)), body);
const refresh = () => {
const all = session()?.scoreboard() ?? [];
const room = stage.clientWidth < 640 ? 4 : Math.max(4, Math.min(10, (stage.clientHeight - 270) / 25));
const kept = all.filter((row, index) => index && !row.you).sort((a, b) => +a.bot - +b.bot).slice(0, room - 1);
const rows = all.flatMap((row, index) => {
if (index && !row.you && !kept.includes(row)) return [];
const name = h("bdi", "", row.name);
name.style.setProperty("--colour", row.colour);
const cells = [`${row.rank ?? "–"}`, name, `${Math.floor(row.score)}`, `${row.tally}`].slice(0, heads.length).map((cell) => h("td", "", cell));
const marks =  (["you", "bot", "away"]).filter((mark) => row[mark]);
return h("tr", marks.join(" "), ...cells);
});
body.replaceChildren(...rows);
};
return { element, refresh };
}