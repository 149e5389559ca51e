/** @import { Context, PanelText, World } from "../types.js" */
import { button, h } from "../dom.js";
import { addOfflineWorld, listOfflineWorlds, readOfflineWorld } from "../element/offline-world.js";
import { download } from "./download.js";

/** One byte more than the wasm takes is read, so that it can tell a file which is too large. */
const MAX_FILE_BYTES = 32 * 1024 * 1024;
/** The name in the file of the world that has no room name, since a relay needs one. */
const UNNAMED = "offline world";

/**
 * Lists the worlds that were built offline in this browser, and moves them to and from files.
 * @param {Context} context
 * @param {PanelText["world"]} text
 */
export function createOfflineWorlds(context, text) {
  const { entry, game, hud } = context;
  const world = /** @type {World} */ (context.world);
  const list = h("ul", "worlds");
  const says = h("p", { role: "status" });
  const picker = h("input", {
    type: "file",
    hidden: true,
    onchange: () => load().finally(() => (picker.value = "")),
  });

  /** @param {string} name */
  function row(name) {
    const open = button(text.openWorld, () => {
      hud().overlays.close();
      world.visitOffline(name);
    });
    open.hidden = name === world.offlineName();
    const label = h("bdi", "", name || text.unnamed);
    return h(
      "li",
      "",
      label,
      open,
      button(text.saveFile, () => save(name)),
    );
  }

  async function refresh() {
    const names = await listOfflineWorlds(entry.name);
    hud().takeFocusFrom(list);
    list.replaceChildren(...(names.length ? names.map(row) : [h("li", "", text.noWorlds)]));
  }

  /** @param {string} name */
  async function save(name) {
    const bytes = game().write_world(name || UNNAMED, await readOfflineWorld(entry.name, name));
    if (!bytes) return void (says.textContent = text.unreadable.damaged);
    download(`${name || UNNAMED}.world`, bytes);
  }

  async function load() {
    const file = picker.files?.[0];
    if (!file) return;
    try {
      const bytes = new Uint8Array(await file.slice(0, MAX_FILE_BYTES + 1).arrayBuffer());
      says.textContent = text.loaded(await addOfflineWorld(entry.name, ...game().read_world(bytes)));
    } catch (cause) {
      /** @type {Record<string, string | undefined>} */
      const sentences = text.unreadable;
      says.textContent = sentences[`${cause}`] ?? text.notStored;
    }
    await refresh();
  }

  const loadButton = button(text.loadFile, () => picker.click());
  return { content: [h("h3", "", text.inBrowser), list, loadButton, picker, says], refresh };
}
