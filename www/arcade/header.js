/** @import { ArcadeText } from "../types.js" */
/** @import { Lang } from "../wasm.js" */
import { h } from "../dom.js";
import { SITE } from "../files.js";
import { onEnter } from "../input/enter.js";
import { ALWAYS } from "../text/index.js";

/** A window this small gives the game its compact layout, which has a menu. `hud/layout.css` has the same sizes. */
const SMALL = matchMedia("(width < 700px), (height < 440px)");

const find = (/** @type {string} */ selector) =>
  /** @type {HTMLElement} */ (document.querySelector(selector));

/** The arcade's header. While a game runs on a small screen, it gives up its row and moves into the game's menu. */
export class Header {
  #element = find("header");
  #room = /** @type {HTMLInputElement} */ (find("#room"));
  /** It stands in for the header's own heading, which a screen reader cannot find in a closed menu. */
  #heading = h("h1", "unseen", SITE.title);
  #game;
  #mayFold = false;

  /**
   * @param {HTMLElement} game
   * @param {{ isHidden: boolean, enterRoom(typed: string): void }} options
   */
  constructor(game, { isHidden, enterRoom }) {
    this.#game = game;
    this.#element.hidden = isHidden;
    this.#element.slot = "arcade-header";
    const enter = () => enterRoom(this.#room.value);
    onEnter(this.#room, enter);
    find("#go").onclick = enter;
    // A click beside the controls leaves the keys with the game.
    this.#element.onmousedown = (event) => {
      if (event.target !== this.#element && event.target !== find("nav")) return;
      event.preventDefault();
      game.focus();
    };
    SMALL.addEventListener("change", () => this.#place());
  }

  /** @param {boolean} mayFold */
  allowFolding(mayFold) {
    this.#mayFold = mayFold;
    this.#place();
  }

  /**
   * @param {object} page
   * @param {Lang} page.lang
   * @param {ArcadeText} page.text
   * @param {string | null} page.current the game that runs; empty for a replay, and null on the front page
   * @param {string} page.room
   * @param {string} page.home
   * @param {(name: string) => void} page.pickGame
   * @param {(lang: Lang) => void} page.pickLang
   * @param {(() => void) | null} page.embed
   */
  show({ lang, text, current, room, home, pickGame, pickLang, embed }) {
    find("h1 a").setAttribute("href", home);
    const tabs = SITE.games.map(({ name, words }) =>
      h(
        "button",
        { ariaCurrent: `${name === current}`, onclick: () => pickGame(name) },
        words?.[lang]?.[0] ?? name,
      ),
    );
    find("nav").ariaLabel = text.games;
    find("nav").replaceChildren(...(tabs.length > 1 ? tabs : []));
    find(".room").hidden = !current;
    Object.assign(this.#room, { value: room, placeholder: text.room, ariaLabel: text.room });
    find("#go").textContent = text.go;
    Object.assign(find("#embed"), {
      hidden: !embed,
      title: text.embed,
      ariaLabel: text.embed,
      onclick: embed,
    });
    const other = lang === "ja" ? "en" : "ja";
    Object.assign(find("#lang"), {
      lang: other,
      textContent: ALWAYS[other].name,
      onclick: () => pickLang(other),
    });
  }

  #place() {
    const parent = this.#mayFold && SMALL.matches ? this.#game : document.body;
    if (this.#element.parentNode !== parent) parent.prepend(this.#element);
    if (parent === this.#game && !this.#element.hidden) this.#game.before(this.#heading);
    else this.#heading.remove();
  }
}
