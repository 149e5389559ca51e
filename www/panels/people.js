/** @import { Context, Panel, PanelText } from "../types.js" */
import { button, h } from "../dom.js";

const MAX_LISTED = 60;
const REFRESH_MS = 500;

/**
 * Lists the people in the room, so that the player can mute them and the room owner can kick them.
 * @param {Context} context
 * @param {PanelText} panelText
 * @returns {Panel}
 */
export function createPeoplePanel({ session, hud }, { people: text }) {
  const { chat } = hud();
  const [says, list] = [h("p", ""), h("div", "names")];
  const hide = h("input", { type: "checkbox", onchange: () => chat.hideSpectators(hide.checked) });
  const quiet = h("input", { type: "checkbox", onchange: () => session()?.quiet_spectators(quiet.checked) });
  const quietLine = h("div", "switches", h("label", "", quiet, text.quiet));
  let shown = "";

  /** @param {string} name */
  function row(name) {
    const mute = button(chat.muted.has(name) ? text.unmute : text.mute, () => {
      chat.toggleMute(name);
      refresh();
    });
    const kick = chat.order?.maker ? button(text.kick, () => session()?.kick(name)) : "";
    return h(
      "div",
      { className: "switches", role: "group", ariaLabel: name },
      h("bdi", "", name),
      mute,
      kick,
    );
  }

  /** Those who have spoken come first, as they are the ones to mute. Spectators are listed only then. */
  function refresh() {
    const { name, room } = hud();
    const everyone = new Set([...chat.speakers(), ...chat.muted, ...(session()?.people() ?? [])]);
    const names = [...everyone]
      .filter((other) => other !== name && other !== chat.ownName)
      .slice(0, MAX_LISTED);
    const now = JSON.stringify([names, [...chat.muted], chat.order, room]);
    if (now === shown) return;
    shown = now;
    says.textContent = [chat.order && `${text.code} ${room}`, chat.order?.quiet && text.isQuiet]
      .filter(Boolean)
      .join(" · ");
    hud().takeFocusFrom(list);
    list.replaceChildren(...(names.length ? names.map(row) : [h("p", "", text.nobody)]));
    quietLine.hidden = !chat.order?.maker;
    quiet.checked = !!chat.order?.quiet;
  }

  const content = [says, list, h("div", "switches", h("label", "", hide, text.hide)), quietLine];
  return { title: text.title, content, refresh, refreshMs: REFRESH_MS };
}
