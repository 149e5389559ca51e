// The panel in which a player picks a level. In race they can also bring a file, and keep their own courses.
//
//   library.js        the host's levels, and the player's own
//   tiles.js          the list of pictures
//   actions.js        saving, keeping, renaming and deleting
//   fault.js          the picture of a refused file
//   start-buttons.js  the buttons that play a level
//   modules.js        the wasm that reads, draws and saves
//   pad.js            the drawing pad, which is a panel of its own, and `pad-canvas.js`, on which it paints

/** @import { Context, Levels, Panel, PanelText } from "../../types.js" */
/** @import { FlatPoint } from "../../wasm.js" */
/** @import { Course, Kept } from "./library.js" */
import { button, h } from "../../dom.js";
import { Sheet } from "../sheet.js";
import { createActions } from "./actions.js";
import { faultPicture } from "./fault.js";
import { Library, MAX_OWN, areSame } from "./library.js";
import { readCourse } from "./modules.js";
import { startButtons } from "./start-buttons.js";
import { Tiles } from "./tiles.js";

/**
 * @param {Context} context
 * @param {PanelText} panelText
 * @returns {Panel}
 */
export function createLevelsPanel(context, panelText) {
  const { config, entry, hud } = context;
  const levels = /** @type {Levels} */ (context.levels);
  const library = Library.of(context);
  // Only race's courses come with an importer.
  const text = { ...panelText.courses, ...(!entry.importer && panelText.levels) };
  /** @type {Course | null} */
  let chosen = null;
  /** The choice follows the room's level until the player makes one of their own. */
  let isFollowing = true;
  /** It changes with each choice, so that a file which is still being read does not replace a later one. */
  let turn = 0;

  const says = h("p", { role: "status" }, text.hint);
  const fault = h("div", { hidden: true });
  const reverse = h("input", { type: "checkbox", onchange: () => (isFollowing = false) });
  const tiles = new Tiles(context, text.course, (course) => choose(course, text.hint));
  const picker = h("input", { type: "file", hidden: true, onchange: () => bring(picker.files?.[0]) });
  const draw = button(text.draw, () => hud().overlays.open("draw"));
  const ways = h(
    "div",
    { className: "switches", hidden: !entry.importer },
    draw,
    button(text.pick, () => picker.click()),
  );
  const starts = startButtons(context, text, () => {
    isFollowing = true;
    return chosen && { name: chosen.name, source: chosen.source, is_reversed: reverse.checked };
  });
  const main = h("div", "stack");
  const sheet = new Sheet(context, panelText.sheet, main);
  const actions = createActions(context, text, {
    sheet,
    keep: (name, course) => keep(name, course.source, ""),
    complain: (message) => say(message, true),
    afterRemoval(course) {
      isFollowing ||= areSame(course, chosen);
      say(text.hint);
      show();
    },
  });
  main.append(ways, says, fault, actions.element, tiles.element, picker);

  /** @param {string} message */
  function say(message, isRefused = false) {
    says.textContent = message;
    says.className = isRefused ? "refused" : "";
    hud().takeFocusFrom(fault);
    fault.hidden = true;
    fault.replaceChildren();
  }

  /** The list may have been scrolled far down. On a low screen, only the message and its picture fit. */
  function scrollToMessage() {
    const box = says.closest(".scroller");
    const isLow = !!box && box.clientHeight < 2 * says.offsetHeight + fault.offsetHeight + ways.offsetHeight;
    box?.scrollTo(0, isLow ? says.offsetTop - ways.offsetTop : 0);
  }

  function show() {
    const level = levels.current?.level;
    const inRoom = level ? [{ name: level.name, source: Uint8Array.from(level.source) }] : [];
    if (isFollowing) {
      // The player's own name for a course is the one that they see, and the one that they take to a room.
      chosen =
        [...library.own, ...library.listed, ...inRoom].find((course) => areSame(course, level)) ?? null;
      reverse.checked = !!level?.is_reversed;
    }
    const known = [...library.own, ...library.listed];
    const isNew = (/** @type {Course} */ course) => !known.some((other) => areSame(course, other));
    const unkept = chosen && !areSame(chosen, level) ? [chosen] : [];
    tiles.show(
      [
        ["", unkept.filter(isNew)],
        [text.inRoom, inRoom.filter(isNew)],
        [text.own, library.own],
        [text.listed, library.listed],
      ],
      chosen,
    );
    actions.showFor(chosen);
    for (const each of starts) each.disabled = !chosen;
  }

  /**
   * @param {Course | null} course
   * @param {string} message
   */
  function choose(course, message) {
    turn++;
    [chosen, isFollowing] = [course, false];
    say(message);
    show();
  }

  /**
   * @param {string} name
   * @param {ArrayLike<number>} source
   * @param {string} message
   */
  async function keep(name, source, message) {
    const began = turn;
    const kept = await library.keep(name, source);
    if (began === turn) chooseKept({ ...kept, message });
    else show();
  }

  /** @param {Kept & { message: string }} kept */
  function chooseKept({ course, outcome, message }) {
    const note = { stored: text.kept, "in-memory": text.notStored, full: text.full(MAX_OWN) }[outcome];
    choose(course, `${message} ${note}`.trim());
    scrollToMessage();
  }

  /**
   * @param {File | null | undefined} file
   * @param {FlatPoint | null} [road]
   */
  async function bring(file, road = null) {
    if (!file || !entry.importer) return;
    picker.value = "";
    sheet.close();
    reverse.checked = false;
    choose(null, text.reading);
    const began = turn;
    const request = { file, road, lang: config.lang, noNetwork: text.noNetwork };
    const reading = await readCourse(entry.importer, request).catch((/** @type {Error} */ error) => error);
    if (began !== turn) return;
    if (reading instanceof Error) {
      say(text.refused(file.name, reading.message), true);
    } else if (reading.source) {
      return keep(file.name.replace(/(?<=.)\.[^.]*$/, ""), reading.source, reading.message);
    } else {
      const { message, choices, picture } = reading;
      say(choices.length ? text.whichRoad(file.name) : text.refused(file.name, message), true);
      if (picture) fault.append(faultPicture({ ...reading, picture }, text.road, (at) => bring(file, at)));
      fault.hidden = !picture;
    }
    scrollToMessage();
  }

  const reversal = h("label", { hidden: !entry.reverses }, reverse, text.reverse);
  return {
    title: text.title,
    content: [main, sheet.element],
    footer: h("footer", "switches", reversal, ...starts),
    open() {
      sheet.close();
      if (library.drawn) {
        reverse.checked = false;
        chooseKept(library.drawn);
        library.drawn = null;
      }
      library.loadOwn().then(show);
      library.loadListed(show);
    },
    refresh() {
      const file = levels.drops?.file;
      if (levels.drops) levels.drops.file = null;
      if (file) bring(file);
      else show();
    },
  };
}
