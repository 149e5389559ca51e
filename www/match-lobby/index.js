// The lobby in which a room's players wait for their next match. It is loaded when a game first has one.

/** @import { Context, MatchLobby } from "../types.js" */
/** @import { Lobby } from "../wasm.js" */
import { button, h, scroller, setText, settled, stylesheet } from "../dom.js";
import { leaveFocusWithGame } from "../input/focus.js";
import { describeOptions } from "../options/query.js";
import { OPTIONS } from "../room-options.js";
import { loadText } from "../text/index.js";
import { createRoster } from "./roster.js";

/** From this many seconds before the start, the lobby takes the place of the last match's result whatever the player has chosen. */
const LAST_SECONDS = 3;

/**
 * The lobby has the result card's cell. After a match it waits behind that card, until the player asks for it or for
 * another match.
 * @param {Context} context
 * @returns {Promise<MatchLobby>}
 */
export async function createMatchLobby(context) {
  const { stage, config, entry, session, hud } = context;
  const { lang } = config;
  const [text, optionsText] = await Promise.all([
    loadText("matchLobby", lang),
    loadText("options", lang),
    settled(stage.appendChild(stylesheet("match-lobby/match-lobby.css"))),
  ]);
  /** @type {Lobby | null} */
  let lobby = null;
  let isAskedFor = false;
  const own = () => lobby?.people.find((person) => person.you);

  const status = h("p", { role: "status" });
  const roster = createRoster(text, (team) => session()?.act_in_lobby("team", team));
  const summary = h("p", "summary");
  const ready = button(
    text.ready,
    () => session()?.act_in_lobby("ready", own()?.ready ? 0 : 1),
    "button ready",
  );
  ready.append(h("kbd", { ariaHidden: "true" }, "Enter"));
  const start = button(text.start, () => session()?.act_in_lobby("start", 0));
  const options = button(text.options, () => hud().overlays.open("options"));
  const invite = button(text.invite, () => hud().overlays.open("invite"));
  const element = h(
    "section",
    { className: "result card match-lobby", ariaLabel: text.title, hidden: true, tabIndex: -1 },
    scroller(h("header", "", h("h2", "", text.title), status), roster.element, summary),
    h("div", "lobby-actions", ready, start, options, invite),
  );
  const opener = button(text.title, () => ((isAskedFor = true), refresh()), "button lobby-opener");
  leaveFocusWithGame(element, context);
  stage.append(element);

  function refresh() {
    const isImminent = (lobby?.seconds ?? Infinity) <= LAST_SECONDS;
    if (!lobby) isAskedFor = false;
    isAskedFor ||= !!own()?.ready || isImminent;
    const isShown = !!lobby && !stage.matches(".veiled") && (isAskedFor || !hud().isGameOver);
    if (element.hidden === isShown) {
      for (const card of stage.querySelectorAll(".result")) hud().takeFocusFrom(card);
    }
    element.hidden = !isShown;
    stage.classList.toggle("in-lobby", isShown);
    opener.hidden = !lobby;
    const endingChoices = stage.querySelector(".result:has(.over) .actions > .choices");
    if (opener.parentNode !== endingChoices) endingChoices?.append(opener);
    if (lobby && isShown) fill(lobby);
  }

  /** @param {Lobby} lobby */
  function fill({ teams, people, seconds }) {
    const readyCount = people.filter((person) => person.ready).length;
    const [isInCharge, isOnline] = [
      hud().people.moderation.role !== "member",
      stage.dataset.state === "online",
    ];
    setText(status, seconds === null ? text.count(readyCount, people.length) : text.startsIn(seconds));
    status.classList.toggle("counting", seconds !== null);
    roster.show(teams, people);
    const wording = { text: optionsText, lang, isWhole: true };
    setText(summary, describeOptions(OPTIONS[entry.name] ?? [], hud().options ?? "", wording));
    ready.ariaPressed = `${!!own()?.ready}`;
    const isCounting = (seconds ?? Infinity) <= LAST_SECONDS;
    offer(ready, !!own());
    offer(start, !!own() && isInCharge && people.length > 1 && !isCounting);
    offer(options, !!entry.options && (isInCharge || stage.dataset.state === "offline"));
    offer(invite, isOnline && hud().parts.has("tools"));
  }

  /**
   * @param {HTMLElement} action
   * @param {boolean} isOffered
   */
  function offer(action, isOffered) {
    if (!isOffered) hud().takeFocusFrom(action);
    action.hidden = !isOffered;
  }

  return {
    show(next) {
      lobby = next;
      refresh();
    },
  };
}
