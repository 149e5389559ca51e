/** @import { Config, Context } from "./types.js" */
import { button, h, onEnter } from "./dom.js";
import { prefs, record } from "./storage.js";

/** Puts a card over the game or, given nothing, takes it away. @param {HTMLElement} stage @param {HTMLElement[]} content */
export function showCard(stage, ...content) {
  const focused = stage.matches(":focus-within");
  stage.querySelector(".veil")?.remove();
  // First in the tree, so that the element's focus() lands on it.
  if (content.length) stage.prepend(h("div", "veil", h("div", "card", ...content)));
  stage.classList.toggle("veiled", content.length > 0);
  // Never a button: the player may still be hammering Space.
  if (focused) /** @type {HTMLElement | null} */ (stage.querySelector(".veil input, canvas"))?.focus();
}

/** @param {string} lang */
export const reloadButton = (lang) => button(lang === "ja" ? "再読み込み" : "Reload", () => location.reload());

/** @param {Context} context @param {Config} config @param {(name: string) => void} join */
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

/** Also saves a personal best. @param {Context} context @param {{ score: number, headline: string, summary: string }} result
 * @param {() => void} showRankings */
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
