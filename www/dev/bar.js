/** @import { Problem } from "./types.js" */
import { h, stylesheet } from "../dom.js";
import { words } from "./text.js";

const LAGS_MS = [0, 50, 150, 300];
const USUAL_LAG_MS = 150;

/** The rows under the game: what has gone wrong, what the build is doing, and the tools. They cover nothing. */
export class Bar {
  #state = h("p", { className: "dev-state", role: "status" });
  #newMatch = h("button", { type: "button" });
  #second = h("button", { type: "button" });
  #lag = h("select", "", ...LAGS_MS.map((ms) => new Option(words().lagOf(ms), `${ms}`, ms === USUAL_LAG_MS)));
  #summary = h("summary", "");
  #errors = h("pre", { tabIndex: 0, lang: "en" });
  #problem = h("details", { open: true, hidden: true }, this.#summary, this.#errors);
  #element = h(
    "aside",
    "dev",
    h("div", { role: "alert" }, this.#problem),
    h("div", "dev-tools", this.#state, this.#newMatch, this.#second, this.#lag),
  );
  #shownErrors = "";

  /** @param {{ startMatch(): void, toggleSecond(): void, changeLag(): void }} actions */
  constructor({ startMatch, toggleSecond, changeLag }) {
    this.#lag.value = `${USUAL_LAG_MS}`;
    this.#newMatch.onclick = startMatch;
    this.#second.onclick = toggleSecond;
    this.#lag.onchange = changeLag;
    // A click leaves the keys with the game.
    for (const control of [this.#newMatch, this.#second, this.#summary])
      control.onmousedown = (event) => event.preventDefault();
    document.head.append(stylesheet("dev/dev.css"));
    document.body.append(this.#element);
  }

  get lagMs() {
    return Number(this.#lag.value);
  }

  /**
   * @param {object} facts
   * @param {"ready" | "building" | "failed" | "lost"} facts.state
   * @param {Problem | null} facts.problem
   * @param {boolean} facts.hasGame
   * @param {boolean} facts.hasSecond
   */
  show({ state, problem, hasGame, hasSecond }) {
    const text = words();
    this.#element.ariaLabel = text.bar;
    this.#element.dataset.state = state;
    label(this.#state, text[state]);
    label(this.#newMatch, text.newMatch);
    label(this.#second, text.secondPlayer);
    this.#newMatch.hidden = this.#second.hidden = !hasGame;
    this.#second.ariaPressed = `${hasSecond}`;
    this.#lag.hidden = !hasSecond;
    this.#lag.ariaLabel = this.#lag.title = text.lag;
    this.#problem.hidden = !problem;
    if (problem) label(this.#summary, text.problems[problem.kind]);
    this.#showErrors(problem?.text.trimEnd() ?? "");
  }

  /** @param {string} errors */
  #showErrors(errors) {
    if (errors === this.#shownErrors) return;
    this.#shownErrors = errors;
    const lines = errors.split(/^(error.*)/m);
    this.#errors.replaceChildren(...lines.map((piece, index) => (index % 2 ? h("b", "", piece) : piece)));
    this.#errors.scrollTo(0, 0);
  }
}

/**
 * A screen reader would say a live region's text again if it were rewritten.
 * @param {HTMLElement} element
 * @param {string} text
 */
function label(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
