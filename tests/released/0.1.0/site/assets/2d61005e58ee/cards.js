import { button, h, onEnter } from "./dom.js";
import { prefs, record } from "./storage.js";
export function showCard(stage, ...content) {
const focused = stage.matches(":focus-within");
stage.querySelector(".veil")?.remove();
if (content.length) stage.prepend(h("div", "veil", h("div", "card", ...content)));
stage.classList.toggle("veiled", content.length > 0);
if (focused)  (stage.querySelector(".veil input, canvas"))?.focus();
}
export const reloadButton = (lang) => button(lang === "ja" ? "再読み込み" : "Reload", () => location.reload());
export function namePrompt({ stage, text, about }, { room, private: isMaking }, join) {
const field = h("input", { value: prefs.read().name, placeholder: text.guest, maxLength: 64, autocomplete: "off", enterKeyHint: "go" });
const submit = () => {
field.focus(); // Safari gives a clicked button no focus to hand on.
join(field.value.trim() || text.guest);
};
onEnter(field, submit);
showCard(
stage,
h("h2", "title", about.title),
h("p", "", room && !isMaking ? text.joining(room) : text.welcome),
h("div", "join", h("label", "", text.yourName, field), button(text.play, submit)),
);
}
export function gameOverCard({ game, ranked, text, about, session, levels }, { score, headline, summary }, showRankings) {
const stored = record("best", game);
const best = stored.read().score;
if (score > best && !about.timed) stored.write({ score });
const again = button(text.again, () => session()?.again());
again.append(h("kbd", { ariaHidden: "true" }, "Enter"));
const choices = h("div", "choices", again, ranked ? button(text.top, showRankings) : "");
const line = about.timed && levels ? levels.bestLine() : score > best ? text.newBest : best ? `${text.best} · ${about.score_label} ${+best.toFixed(1)}` : "";
return h("div", { className: "card over", role: "status" }, h("div", "", h("h2", "", headline), h("p", "", summary), h("p", "best", line)), choices);
}