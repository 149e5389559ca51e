// What the host can do about one person.

/** @import { Context, Person } from "../types.js" */
import { button, h } from "../../dom.js";
import { go } from "../router.js";
import { closeDialogs, confirmAction, openDialog } from "../ui/dialog.js";
import { code, facts, isolate, phrase } from "../ui/parts.js";
import { sanctionPerson } from "./sanction.js";

/**
 * @param {Context} context
 * @param {Person} person
 */
function kick(context, { player, name, game, room }) {
  const words = context.text.kick;
  confirmAction(context, {
    title: phrase(words.title, { name }),
    body: [h("p", "", ...phrase(words.effect, { room }))],
    verb: words.verb,
    isHarsh: true,
    send: () => context.api.post("kicks", { player, name, game, room }),
    done: ({ closed }) => phrase(closed ? words.done : words.gone, { name }),
  });
}

/**
 * @param {Context} context
 * @param {Person} person
 */
function removeScores(context, { player, name }) {
  const words = context.text.scores;
  confirmAction(context, {
    title: phrase(words.title, { name }),
    body: [h("p", "", words.effect)],
    verb: words.verb,
    isHarsh: true,
    send: () => context.api.delete("scores", player),
    done: ({ removed }) => [words.done(removed)],
  });
}

/**
 * Opens the menu of actions for a person.
 * @param {Context} context
 * @param {Person} person
 */
export function openPerson(context, person) {
  const { text, games } = context;
  const { player, address, game, room } = person;
  const named = { ...person, name: person.name || player };
  const option = (
    /** @type {{ verb: string, hint: string }} */ { verb, hint },
    /** @type {() => void} */ onclick,
  ) =>
    h(
      "button",
      { type: "button", className: "option", onclick },
      h("b", "", verb),
      " ",
      h("span", "hint", hint),
    );
  const hasWorld = games.some(({ name, worlds }) => name === game && worlds);
  const options = [
    option(text.mutes, () => sanctionPerson(context, "mutes", person)),
    option(text.kick, () => kick(context, named)),
    option(text.bans, () => sanctionPerson(context, "bans", person)),
    hasWorld ? option(text.undo, () => go({ section: "world", place: { game, room } })) : "",
    games.some(({ ranked }) => ranked) ? option(text.scores, () => removeScores(context, named)) : "",
  ];
  openDialog(
    [isolate(named.name)],
    [facts(code(player), address && code(address)), h("div", "options", ...options)],
    [h("div", "buttons", button(text.close, closeDialogs))],
  );
}
