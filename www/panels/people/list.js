// The list of everyone in the room. While it is open, a row never moves: a newcomer is added at the end, and someone who
// leaves keeps their row. So a click always lands on the person that it was meant for.

/** @import { Context, PanelText } from "../../types.js" */
/** @import { Attendee, PeoplePage, Role } from "../../wasm.js" */
import { button, h, setText } from "../../dom.js";

/** @typedef {Omit<Attendee, "status"> & { status: Attendee["status"] | "left" }} Listed */
/** @typedef {Record<"sendOut" | "handOver" | "report" | "moderate", (person: Attendee) => void>} Actions */

/**
 * The roles from the least to the greatest, as `Role` in the core has them.
 * @type {Role[]}
 */
const ROLES = ["member", "stand_in", "owner", "world_owner", "moderator"];
/** The order in which people are first listed. */
const STATUSES = ["playing", "away", "watching", "banned", "banned_with_address"];
/** Past this many rows, newcomers are listed only when the panel is opened again. It is more than a room can hold. */
const MAX_ROWS = 4000;

/**
 * @param {Context} context
 * @param {PanelText["people"]} text
 * @param {Actions} actions
 */
export function createList(context, text, actions) {
  const { people } = context.hud();
  /** @type {Map<string, ReturnType<typeof createRow>>} */
  const rows = new Map();
  const nobody = h("p", "", text.nobody);
  const element = h("div", "names");
  /** The room sends its list in pages, by id. This is the last id of the page before the one to ask for next. */
  let cursor = "";

  people.onPage = (/** @type {PeoplePage} */ page) => {
    const last = page.last ? null : (page.people.at(-1)?.player ?? null);
    const listed = new Set(page.people.map((person) => person.player));
    for (const [player, row] of rows) {
      const isInRange = player > (page.after ?? "") && (last === null || player <= last);
      if (isInRange && !listed.has(player)) row.show({ ...row.person(), status: "left", role: "member" });
    }
    const others = page.people.filter((person) => person.player !== people.player);
    others.sort(
      (a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status) || a.name.localeCompare(b.name),
    );
    for (const person of others) (rows.get(person.player) ?? add(person))?.show(person);
    if (rows.size) nobody.remove();
    else element.append(nobody);
    cursor = last ?? "";
  };

  /** @param {Attendee} person */
  function add(person) {
    if (rows.size >= MAX_ROWS) return null;
    const row = createRow(context, text, actions, person);
    rows.set(person.player, row);
    element.append(row.element);
    return row;
  }

  return {
    element,
    // An offline room has nobody else, and does not answer.
    refresh: () =>
      people.player || rows.size ? context.session()?.list_people(cursor) : element.append(nobody),
    clear() {
      context.hud().takeFocusFrom(element);
      element.replaceChildren();
      rows.clear();
      cursor = "";
    },
  };
}

/**
 * @param {Context} context
 * @param {PanelText["people"]} text
 * @param {Actions} actions
 * @param {Attendee} first
 */
function createRow({ hud, session }, text, actions, first) {
  const { people, chat } = hud();
  const { player } = first;
  /** @type {Listed} */
  let person = first;
  const isBanned = () => person.status.startsWith("banned");
  const isModerating = () => people.moderation.role === "moderator";
  const attendee = () => ({ ...first, name: person.name, role: person.role });
  const name = h("div", "name");
  const state = h("small", "");
  const mute = button("", () => {
    people.toggleMute(player);
    chat.dropHidden();
    show(person);
  });
  const kick = button("", () =>
    isBanned() ? session()?.moderate("unban", player) : actions.sendOut(attendee()),
  );
  const handOver = button(text.handOver, () => actions.handOver(attendee()));
  // A row has room for four buttons, so a moderator finds "Report" among their further tools.
  const more = button("", () => (isModerating() ? actions.moderate : actions.report)(attendee()));
  const buttons = h("div", "acts", mute, kick, handOver, more);
  const element = h("div", { className: "person", role: "group" }, h("div", "who-is", name, state), buttons);

  /** @param {Listed} next */
  function show(next) {
    if (!name.hasChildNodes() || next.name !== person.name) name.replaceChildren(people.nameTag(next));
    person = next;
    const ownRank = ROLES.indexOf(people.moderation.role);
    const outranks = ownRank > ROLES.indexOf(person.role);
    const isHere = !isBanned() && person.status !== "left";
    element.ariaLabel = person.name;
    element.classList.toggle("absent", !isHere);
    setText(state, [text.roles[person.role], text.statuses[person.status]].filter(Boolean).join(" · "));
    setText(mute, people.isMuted(player) ? text.unmute : text.mute);
    setText(kick, isBanned() ? text.unban : text.kick);
    setText(more, isModerating() ? text.more : text.report);
    // A button that does not apply to this person stays in its place, so that every row keeps its height.
    kick.hidden = ownRank === 0;
    kick.disabled = !outranks;
    handOver.hidden = ownRank < ROLES.indexOf("owner");
    handOver.disabled = !isHere || !outranks || person.role === "owner";
  }

  return { element, show, person: () => person };
}
