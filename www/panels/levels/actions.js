/** @import { Context, PanelText } from "../../types.js" */
/** @import { Sheet } from "../sheet.js" */
/** @import { Course } from "./library.js" */
import { button, h } from "../../dom.js";
import { download } from "../download.js";
import { Library, MAX_NAME, areSame } from "./library.js";
import { loadPad } from "./modules.js";

/**
 * What the list lends to the actions.
 * @typedef {object} List
 * @property {Sheet} sheet
 * @property {(name: string, course: Course) => Promise<void>} keep keeps a course, and chooses it
 * @property {(message: string) => void} complain
 * @property {(course: Course) => void} afterRemoval
 */

/**
 * The buttons that act on the chosen course: save it as a file, and keep, rename or delete it.
 * @param {Context} context
 * @param {PanelText["courses"]} text
 * @param {List} list
 */
export function createActions(context, text, list) {
  const library = Library.of(context);
  /** @type {Course | null} */
  let chosen = null;

  /** @param {Course} course */
  async function save({ name, source }) {
    if (!context.entry.importer) return;
    try {
      const png = (await loadPad(context.entry.importer, text.noNetwork)).save(source);
      if (png) download(`${name || text.unnamed}.png`, png);
    } catch (error) {
      list.complain(text.notSaved(/** @type {Error} */ (error).message));
    }
  }

  /** @param {Course} course */
  function rename(course) {
    const field = h("input", {
      value: course.name,
      maxLength: MAX_NAME,
      ariaLabel: text.name,
      autocomplete: "off",
    });
    const act = () => void list.keep(field.value.trim() || course.name, course);
    list.sheet.ask({ verb: text.rename, effect: text.renameEffect, extras: [field], field, act });
    field.select();
  }

  /** @param {Course} course */
  function remove(course) {
    const act = () => void library.remove(course).then(() => list.afterRemoval(course));
    list.sheet.ask({ verb: text.remove, subject: h("bdi", "", course.name), effect: text.removeEffect, act });
  }

  /**
   * @param {string} label
   * @param {(course: Course) => void} act
   */
  const action = (label, act) => button(label, () => chosen && act(chosen), "button plain");
  const keep = action(text.keep, (course) => list.keep(course.name || text.unnamed, course));
  const ofOwn = [action(text.rename, rename), action(text.remove, remove)];
  const element = h("div", "tool-row", action(text.save, save), keep, ...ofOwn);

  return {
    element,
    /** @param {Course | null} course */
    showFor(course) {
      chosen = course;
      const [isOwn, isListed] = [library.own, library.listed].map((all) =>
        all.some((it) => areSame(it, course)),
      );
      element.hidden = !course || !context.entry.importer;
      keep.hidden = isOwn || isListed;
      for (const each of ofOwn) each.hidden = !isOwn;
    },
  };
}
