/** @import { Context, Panel, PanelText } from "../../types.js" */
/** @import { Attendee } from "../../wasm.js" */
/** @import { Service } from "../service.js" */
import { button, h, setText } from "../../dom.js";
import { isPublicRoom } from "../../element/addresses.js";
import { checkbox } from "../fields.js";
import { Sheet } from "../sheet.js";
import { createList } from "./list.js";
import { createModeratorTools } from "./moderator.js";
import { createOwnName } from "./own-name.js";
import { reportQuestion } from "./report.js";

const REFRESH_MS = 500;

/**
 * Lists everyone in the room. Anyone can mute or report them there, and whoever is in charge can moderate the room.
 * @param {Context} context
 * @param {PanelText} panelText
 * @param {Service} service
 * @returns {Panel}
 */
export function createPeoplePanel(context, panelText, service) {
  const text = panelText.people;
  const { session, hud } = context;
  const { people, chat } = hud();
  const ownName = createOwnName(context, text);
  const list = createList(context, text, {
    sendOut: askToSendOut,
    handOver: askToHandOver,
    report: askToReport,
    moderate: offerTools,
  });
  const hide = checkbox(text.hide, (isOn) => chat.hideSpectators(isOn));
  const quiet = checkbox(text.quiet, (isOn) => session()?.quiet_spectators(isOn));
  const closed = checkbox(text.close, (isOn) => session()?.set_closed(isOn));
  const code = h("p", "");
  const ownRole = h("p", "");
  const says = h("p", { role: "status" });
  const main = h("div", "stack");
  const sheet = new Sheet(context, panelText.sheet, main);
  const moderatorTools = createModeratorTools(context, panelText.moderator, service, sheet);
  // Whatever may change its height comes after the list, so that no row moves under the pointer.
  main.append(
    ownName.element,
    code,
    moderatorTools.element,
    list.element,
    ownRole,
    says,
    closed.line,
    quiet.line,
    hide.line,
  );
  /** Quick match sends people to a public room, so it cannot refuse newcomers. */
  const isPublic = () => isPublicRoom(hud().room);
  /** The moderation that the checkboxes show. They are set only when it changes, so a click is not undone meanwhile. */
  let shown = /** @type {typeof people.moderation | null} */ (null);

  /** @param {Attendee} person */
  function askToSendOut(person) {
    const address = checkbox(text.barAddress);
    sheet.ask({
      verb: text.kick,
      subject: people.nameTag(person),
      effect: text.kickEffect,
      extras: isPublic() ? [] : [address.line, h("p", "", text.barAddressEffect)],
      act: () => session()?.moderate(address.box.checked ? "kick_with_address" : "kick", person.player),
    });
  }

  /** @param {Attendee} person */
  function askToHandOver(person) {
    sheet.ask({
      verb: text.handOver,
      subject: people.nameTag(person),
      effect: people.moderation.role === "owner" ? text.handOverEffect : text.appointEffect,
      act: () => session()?.moderate("hand_over", person.player),
    });
  }

  /** @param {Attendee} person */
  function askToReport(person) {
    sheet.ask({ ...reportQuestion(service, text, person.player), subject: people.nameTag(person) });
  }

  /** @param {Attendee} person */
  function offerTools(person) {
    const report = button(text.report, () => askToReport(person), "button plain");
    sheet.show(people.nameTag(person), h("div", "tool-row", ...moderatorTools.toolsFor(person), report));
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
    moderatorTools.element.hidden = moderation.role !== "moderator";
    if (shown === moderation) return;
    // The question may be one that the player can no longer act on.
    if (!isInCharge && shown?.role !== "member") sheet.close();
    shown = moderation;
    quiet.box.checked = moderation.quiet;
    closed.box.checked = moderation.closed;
  }

  function open() {
    sheet.close();
    list.clear();
  }

  return { title: text.title, content: [main, sheet.element], open, refresh, refreshMs: REFRESH_MS };
}
