/** @import { Context, Levels, Panel, PanelText } from "../types.js" */
/** @import { Importer, Level, Site } from "../wasm.js" */
import { button, h } from "../dom.js";
import { getBytes, getJson, loadWasm, reachSite } from "../element/load.js";
import { HOME, locate } from "../files.js";

/** The importer refuses a file of over 40 MiB, so no more than this is read. */
const MAX_READ_BYTES = 41 << 20;
const MAX_NAME = 64;

/**
 * Lets the player pick a listed level or bring a file, and play it.
 * @param {Context} context
 * @param {PanelText} panelText
 * @returns {Panel}
 */
export function createLevelsPanel(context, panelText) {
  const { config, entry, relay, game, hud } = context;
  const levels = /** @type {Levels} */ (context.levels);
  // Only race's courses come with an importer.
  const text = { ...panelText.courses, ...(!entry.importer && panelText.levels) };
  /**
   * How to get the source of each course in the list.
   * @type {Map<HTMLOptionElement, () => Promise<Level["source"]> | Level["source"]>}
   */
  const sources = new Map();
  /**
   * Those that are not listed, by name. A new file of the same name replaces the old.
   * @type {Map<string, HTMLOptionElement>}
   */
  const brought = new Map();
  /** @type {Level | null} */
  let shown = null;
  let turns = 0;
  let followed = "";
  let hasReader = false;

  const list = h("select", { ariaLabel: text.course, onchange: () => showChosen() });
  const reverse = h("input", { type: "checkbox", onchange: () => showChosen(says.textContent ?? "") });
  const picture = h("canvas", "");
  const says = h("p", { role: "status" });
  const picker = h("input", {
    type: "file",
    hidden: true,
    onchange: () => picker.files?.[0] && bring(picker.files[0]),
  });
  const pick = button(text.pick, () => picker.click());
  const go = [
    button(text.offline, () => play(false)),
    button(levels.isNamed ? text.here : text.newRoom, () => play(true)),
  ];
  go[1].hidden = !relay;
  pick.hidden = !entry.importer;

  /** @param {boolean} online */
  function play(online) {
    hud().overlays.close();
    if (shown) levels.play(shown, online);
  }

  /**
   * @param {string} name
   * @param {() => Promise<Level["source"]> | Level["source"]} source
   */
  function offer(name, source) {
    const option = h("option", "", name);
    sources.set(option, source);
    list.append(option);
    return option;
  }

  /**
   * @param {string} name
   * @param {Level["source"]} source
   */
  function offerBrought(name, source) {
    brought.get(name)?.remove();
    const option = offer(name, () => source);
    brought.set(name, option);
    return option;
  }

  /**
   * @param {Level | null} level
   * @param {string} message
   */
  function show(level, message, isRefused = false) {
    shown = level;
    for (const each of go) each.disabled = !level;
    says.textContent = message;
    says.className = isRefused ? "refused" : "";
    // The button that brought the file may be far below.
    if (isRefused) says.closest(".scroller")?.scrollTo(0, 0);
    picture.className = "";
    picture.hidden = !level;
    if (level) game().draw_level(level, picture);
  }

  async function showChosen(message = text.hint) {
    const [turn, option] = [++turns, list.selectedOptions[0]];
    try {
      const source = await sources.get(option)?.();
      if (turn === turns && source)
        show({ name: option.textContent ?? "", source, is_reversed: reverse.checked }, message);
    } catch (error) {
      if (turn === turns) show(null, `${error}`, true);
    }
  }

  /** @param {File} file */
  async function bring(file) {
    const [turn, { importer }] = [++turns, entry];
    if (!importer) return;
    show(null, text.reading);
    list.selectedIndex = -1;
    picker.value = "";
    try {
      // A reader that has been loaded once needs no network.
      if (!hasReader && !(await reachSite(() => false))) throw new Error(text.noNetwork);
      const [module, bytes] = await Promise.all([
        /** @type {Promise<Importer>} */ (loadWasm(importer, locate)),
        file.slice(0, MAX_READ_BYTES).arrayBuffer(),
      ]);
      hasReader = true;
      const [{ source, message }, png] = module.read(new Uint8Array(bytes), config.lang);
      const fault = png && (await createImageBitmap(new Blob([png])));
      if (turn !== turns) return;
      if (source) {
        offerBrought(file.name.replace(/(?<=.)\.[^.]*$/, "").slice(0, MAX_NAME), source).selected = true;
        return showChosen(message);
      }
      show(null, text.refused(file.name, message), true);
      if (!fault) return;
      Object.assign(picture, { width: fault.width, height: fault.height, hidden: false, className: "fault" });
      picture.getContext("2d")?.drawImage(fault, 0, 0);
    } catch (error) {
      if (turn === turns) show(null, text.refused(file.name, /** @type {Error} */ (error).message), true);
    }
  }

  /** The site's own, and then any that only the relay has. A source's address is a hash of it. */
  async function listCourses() {
    /** @type {Site | null} */
    const theirs =
      relay && relay.href !== HOME?.href ? await getJson("site.json", relay).catch(() => null) : null;
    const ours = entry.levels ?? [];
    const more = theirs?.games?.find((game) => game.name === entry.name)?.levels ?? [];
    for (const { name, source } of ours) offer(name, () => getBytes(locate(source)));
    for (const { name, source } of more) {
      if (relay && !ours.some((level) => level.source === source))
        offer(name, () => getBytes(new URL(source, relay)));
    }
  }

  const listing = listCourses();
  async function refresh() {
    await listing;
    const { current, dropped } = levels;
    const hasChanged = current && followed !== current.id;
    followed = current?.id ?? "";
    levels.dropped = null;
    if (dropped) return void bring(dropped);
    if (!hasChanged) return;
    const { name, source, is_reversed } = current.level;
    const listed = brought.has(name) ? null : [...list.options].find((option) => option.textContent === name);
    const option = listed ?? offerBrought(name, source);
    [option.selected, reverse.checked] = [true, is_reversed];
    showChosen();
  }

  const choice = h(
    "div",
    "switches",
    list,
    ...(entry.reverses ? [h("label", "", reverse, text.reverse)] : []),
  );
  const content = [says, choice, picture, h("div", "switches", ...go), h("div", "switches", pick), picker];
  return { title: text.title, content, refresh };
}
