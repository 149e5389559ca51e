/** @import { Context } from "../../types.js" */
/** @import { Course } from "./library.js" */
import { h } from "../../dom.js";
import { areSame } from "./library.js";

/** @typedef {{ course: Course, element: HTMLElement, radio: HTMLInputElement, label: HTMLElement }} Tile */

/** Courses as pictures with names, in groups under headings. They are one set of radio buttons. */
export class Tiles {
  element = h("div", { className: "tiles", role: "radiogroup" });

  #onPick;
  #painter;
  /** @type {Tile[]} */
  #tiles = [];
  #layout = "";

  /**
   * @param {Context} context
   * @param {string} label
   * @param {(course: Course) => void} onPick
   */
  constructor({ game, signal }, label, onPick) {
    this.element.ariaLabel = label;
    this.#onPick = onPick;
    // A picture takes as long as loading its level does, so each is painted only when it comes into sight.
    this.#painter = new IntersectionObserver((entries) => {
      for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
        const course = this.#tiles.find(({ element }) => element.contains(target))?.course;
        if (course)
          game().draw_level({ ...course, is_reversed: false }, /** @type {HTMLCanvasElement} */ (target));
        this.#painter.unobserve(target);
      }
    });
    signal.addEventListener("abort", () => this.#painter.disconnect());
  }

  /**
   * Shows these groups. A course that is in an earlier group is left out of the later ones.
   * @param {[heading: string, courses: Course[]][]} groups
   * @param {Course | null} chosen
   */
  show(groups, chosen) {
    /** @type {Tile[]} */
    const tiles = [];
    /** @type {HTMLElement[]} */
    const children = [];
    for (const [heading, courses] of groups) {
      const fresh = courses.filter((course) => !tiles.some((tile) => areSame(tile.course, course)));
      const ofGroup = fresh.map((course) => this.#tileOf(course));
      if (heading && fresh.length) children.push(h("h3", "", heading));
      children.push(...ofGroup.map(({ element }) => element));
      tiles.push(...ofGroup);
    }
    // Putting the same tiles back would take the focus from the one that has it.
    const layout = JSON.stringify(children.map(({ textContent }) => textContent));
    if (layout !== this.#layout || tiles.some((tile, at) => tile !== this.#tiles[at])) {
      const focused = tiles.find(({ radio }) => radio.matches(":focus"));
      this.element.replaceChildren(...children);
      focused?.radio.focus({ preventScroll: true });
    }
    [this.#tiles, this.#layout] = [tiles, layout];
    for (const { course, radio } of tiles) radio.checked = areSame(course, chosen);
  }

  /** @param {Course} course */
  #tileOf(course) {
    const tile = this.#tiles.find((tile) => areSame(tile.course, course)) ?? this.#newTile(course);
    tile.course = course;
    tile.label.textContent = tile.element.title = course.name;
    return tile;
  }

  /** @param {Course} course */
  #newTile(course) {
    const radio = h("input", { type: "radio", name: "level", onchange: () => this.#onPick(tile.course) });
    const [picture, label] = [h("canvas", ""), h("bdi", "")];
    /** @type {Tile} */
    const tile = { course, radio, label, element: h("label", "tile", radio, picture, label) };
    this.#painter.observe(picture);
    return tile;
  }
}
