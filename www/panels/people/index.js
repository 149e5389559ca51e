/** @import { Context, Panel, PanelText } from "../../types.js" */
/** @import { Attendee } from "../../wasm.js" */
import { button, h, setText } from "../../dom.js";
import { isPublicRoom } from "../../element/addresses.js";
import { createList } from "./list.js";
import { createOwnName } from "./own-name.js";

const REFRESH_MS = 500;

/**
 * Lists everyone in the room. Anyone can mute them there, and whoever is in charge can moderate the room.
 * @param {Context} context
 * @param {PanelText} panelText
 * @returns {Panel}
 */
export function createPeoplePanel(context, { people: text }) {
  const { session, hud } = context;
  const { people, chat } = hud();
  const ownName = createOwnName(context, text);
  const list = createList(context, text, { sendOut: askToSendOut, handOver: askToHandOver });
  const hide = checkbox(text.hide, (isOn) => chat.hideSpectators(isOn));
  const quiet = checkbox(text.quiet, (isOn) => session()?.quiet_spectators(isOn));
  const closed = checkbox(text.close, (isOn) => session()?.set_closed(isOn));
  const code = h("p", "");
  const ownRole = h("p", "");
  const says = h("p", { role: "status" });
  // Whatever may change its height comes after the list, so that no row moves under the pointer.
  const main = h(
    "div",
    "stack",
    ownName.element,
    code,
    list.element,
    ownRole,
    says,
    closed.line,
    quiet.line,
    hide.line,
  );
  const question = h("div", { className: "stack", role: "alertdialog", hidden: true });
  /** Quick match sends people to a public room, so it cannot refuse newcomers. */
  const isPublic = () => isPublicRoom(hud().room);
  /** The moderation that the checkboxes show. They are set only when it changes, so a click is not undone meanwhile. */
  let shown = /** @type {typeof people.moderation | null} */ (null);

  /**
   * Shows a question in place of the list.
   * @param {Attendee} person
   * @param {{ verb: string, effect: string, extras?: HTMLElement[], act(): void }} choice
   */
  function ask(person, { verb, effect, extras = [], act }) {
    const cancel = button(text.cancel, closeQuestion);
    const confirm = button(verb, () => {
      act();
      closeQuestion();
    });
    question.ariaLabel = `${verb}: ${person.name}`;
    const choices = h("div", "choices", confirm, cancel);
    question.replaceChildren(h("h3", "", people.nameTag(person)), h("p", "", effect), ...extras, choices);
    main.hidden = true;
    question.hidden = false;
    cancel.focus({ preventScroll: true });
  }

  function closeQuestion() {
    hud().takeFocusFrom(question);
    question.hidden = true;
    main.hidden = false;
  }

  /** @param {Attendee} person */
  function askToSendOut(person) {
    const address = checkbox(text.barAddress, () => {});
    ask(person, {
      verb: text.kick,
      effect: text.kickEffect,
      extras: isPublic() ? [] : [address.line, h("p", "", text.barAddressEffect)],
      act: () => session()?.moderate(address.box.checked ? "kick_with_address" : "kick", person.player),
    });
  }

  /** @param {Attendee} person */
  function askToHandOver(person) {
    ask(person, {
      verb: text.handOver,
      effect: people.moderation.role === "owner" ? text.handOverEffect : text.appointEffect,
      act: () => session()?.moderate("hand_over", person.player),
    });
  }

  function refresh() {
    const { moderation } = people;
    const isInCharge = moderation.role !== "member";
    ownName.refresh();
    list.refresh();
    setText(code, moderation.private ? `${text.code} ${hud().room}` : "");
    setText(ownRole, text.ownRoles[moderation.role]);
    const states = [moderation.closed && text.isClosed, moderation.quiet && text.isQuiet];
    setText(says, isInCharge ? "" : states.filter(Boolean).join(" "));
    quiet.line.hidden = !isInCharge;
    closed.line.hidden = !isInCharge || isPublic();
    if (!isInCharge && !question.hidden) closeQuestion();
    if (shown === moderation) return;
    shown = moderation;
    quiet.box.checked = moderation.quiet;
    closed.box.checked = moderation.closed;
  }

  function open() {
    closeQuestion();
    list.clear();
  }

  return { title: text.title, content: [main, question], open, refresh, refreshMs: REFRESH_MS };
}

/**
 * @param {string} label
 * @param {(isOn: boolean) => void} change
 */
function checkbox(label, change) {
  const box = h("input", { type: "checkbox", onchange: () => change(box.checked) });
  return { box, line: h("div", "switches", h("label", "", box, label)) };
}
