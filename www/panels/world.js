/** @import { Context, Panel, PanelText, World } from "../types.js" */
/** @import { Service } from "./service.js" */
import { button, h } from "../dom.js";
import { isPublicRoom } from "../element/addresses.js";
import { onEnter } from "../input/enter.js";
import { createOfflineWorlds } from "./offline-worlds.js";
import { Sheet } from "./sheet.js";
import { showHistory } from "./world-history.js";

/**
 * Says whose world this is, and holds its owner's key and tools, and the worlds that were built offline.
 * @param {Context} context
 * @param {PanelText} panelText
 * @param {Service} service
 * @returns {Panel}
 */
export function createWorldPanel(context, panelText, service) {
  const text = panelText.world;
  const { canvas, session, hud, dispatch } = context;
  const world = /** @type {World} */ (context.world);
  let hasTried = false;

  const says = h("p", { role: "status" });
  const key = h("input", {
    autocomplete: "off",
    spellcheck: false,
    maxLength: 100,
    onfocus: () => key.select(),
  });
  const keyLine = h("label", "", text.key, key);
  const lock = h("input", { type: "checkbox", onchange: () => session()?.lock(lock.checked) });
  const lockLine = h("div", "switches", h("label", "", lock, text.lock));
  const use = button(text.use, useKey);
  onEnter(key, useKey);
  const history = button(
    panelText.history.title,
    () => showHistory(context, panelText.history, service, sheet),
    "button plain",
  );

  function useKey() {
    if (key.readOnly || !key.value.trim()) return;
    hasTried = true;
    world.keys.write({ key: key.value.trim() });
    canvas.focus({ preventScroll: true });
    dispatch({ type: "rejoin" });
  }

  function refresh() {
    const { access } = world;
    const isPublic = isPublicRoom(hud().room);
    const canOwn = !!access && !isPublic && hud().people.seat !== null;
    key.readOnly = !!access?.owner;
    lock.checked = !!access?.locked;
    keyLine.hidden = !canOwn;
    lockLine.hidden = !key.readOnly;
    use.hidden = !canOwn || key.readOnly;
    history.hidden = !access || !(access.owner || hud().people.moderation.role === "moderator");
    if (key.readOnly) key.value = world.keys.read().key;
    if (!access) says.textContent = session()?.stats().connection === "offline" ? text.offline : "";
    else if (isPublic || access.owner) says.textContent = isPublic ? text.public : text.own;
    else says.textContent = `${access.locked ? text.locked : text.open} ${hasTried ? text.wrong : ""}`;
  }

  const offlineWorlds = createOfflineWorlds(context, text);
  const main = h("div", "stack", says, keyLine, lockLine, use, history, ...offlineWorlds.content);
  const sheet = new Sheet(context, panelText.sheet, main);

  function open() {
    sheet.close();
    offlineWorlds.refresh();
  }

  return { title: text.title, content: [main, sheet.element], open, refresh };
}
