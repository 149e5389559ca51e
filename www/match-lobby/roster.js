/** @import { MatchLobbyText } from "../types.js" */
/** @import { Lobby } from "../wasm.js" */
import { button, h, setText } from "../dom.js";

/**
 * Lists who is in the lobby and whether they are ready, team by team if there are teams.
 * @param {MatchLobbyText} text
 * @param {(team: number) => void} pickTeam
 */
export function createRoster(text, pickTeam) {
  const element = h("div", "roster");
  /**
   * They are kept from one change to the next, so that a press on a team's button is not lost.
   * @type {ReturnType<typeof createGroup>[]}
   */
  let groups = [];
  let shown = "";

  /** @param {number} team */
  function createGroup(team) {
    const [name, free, list] = [h("h3", ""), h("small", ""), h("ul", "")];
    const join = button(text.join, () => pickTeam(team));
    const header = h("header", "", h("div", "", name, free), join);
    return { name, free, join, header, list, box: h("div", "group", header, list) };
  }

  /** @param {Lobby["people"][number]} person */
  function row({ name, colour, ready, away, you }) {
    const state = away ? text.away : ready ? text.ready : text.notReady;
    const mark = h("span", { className: "mark", role: "img", ariaLabel: state, title: state });
    const line = h("li", "", mark, h("bdi", "", name));
    for (const [className, isSo] of Object.entries({ ready, away, you }))
      line.classList.toggle(className, isSo);
    line.style.setProperty("--colour", colour);
    return line;
  }

  /**
   * @param {Lobby["teams"]} teams
   * @param {Lobby["people"]} people
   */
  function show(teams, people) {
    if (shown === (shown = JSON.stringify([teams, people]))) return;
    if (groups.length !== Math.max(teams.length, 1)) {
      groups = Array.from({ length: Math.max(teams.length, 1) }, (_, team) => createGroup(team));
      element.replaceChildren(...groups.map(({ box }) => box));
    }
    element.classList.toggle("teams", teams.length > 0);
    const own = people.find((person) => person.you);
    groups.forEach(({ name, free, join, header, list, box }, index) => {
      const [team, members] = [teams.at(index), people.filter((person) => person.team === index)];
      list.replaceChildren(...members.map(row));
      header.hidden = !team;
      if (!team) return;
      box.style.setProperty("--colour", team.colour);
      setText(name, team.name);
      setText(free, text.free(team.seats - members.length));
      join.ariaLabel = text.joinTeam(team.name);
      // It stays focusable, so that the keyboard keeps its place after a change of team.
      join.ariaDisabled = `${!own || own.team === index || members.length >= team.seats}`;
    });
  }

  return { element, show };
}
