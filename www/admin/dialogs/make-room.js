// The form that makes a room, and the link that comes of it.

/** @import { Context, Game, Place } from "../types.js" */
import { button, h } from "../../dom.js";
import { optionFields as gameOptionFields } from "../../options/fields.js";
import { pickLang } from "../../text/index.js";
import { closeDialogs, confirmAction, openDialog } from "../ui/dialog.js";
import { checkbox, exactInput, field } from "../ui/form.js";
import { phrase } from "../ui/parts.js";

/**
 * The fields for the options that one game has.
 * @param {Context} context
 * @param {Game} game
 */
function optionFields({ text: { makeRoom: words } }, { seats: [min, usual, max], turns, courses, options }) {
  const seats = h("input", { type: "number", min: `${min}`, max: `${max}`, placeholder: `${usual}` });
  const timer = h("input", { type: "number", min: "1" });
  const course = h(
    "select",
    "",
    new Option(words.anyCourse, ""),
    ...courses.map((name) => new Option(name, name)),
  );
  const reversed = checkbox(words.reversed);
  course.onchange = () => (reversed.node.hidden = !course.value);
  reversed.node.hidden = true;
  const own = gameOptionFields(options, pickLang(document.documentElement.lang));
  for (const line of own.lines) line.classList.add("check");
  own.show("");
  return {
    nodes: [
      ...own.lines,
      min < max ? field(words.seats(min, max), seats) : "",
      turns ? field(words.timer, timer) : "",
      ...(courses.length ? [field(words.course, course), reversed.node] : []),
    ],
    value: () => ({
      seats: seats.valueAsNumber || undefined,
      options: own.query() || undefined,
      turn_seconds: timer.valueAsNumber || undefined,
      ...(course.value && { course: course.value, reversed: reversed.input.checked }),
    }),
  };
}

/**
 * @param {Context} context
 * @param {Place & { key?: string }} made a world has a key for its owner
 */
function showInvite({ text }, { game, room, key }) {
  const words = text.makeRoom;
  const address = new URL(`./?${new URLSearchParams({ game, room })}`, document.baseURI).href;
  const input = h("input", { readOnly: true, value: address });
  const outcome = h("p", { className: "hint", role: "status" });
  const keyField = key ? field(words.key, h("input", { readOnly: true, value: key }), words.keyHint) : "";
  async function copy() {
    input.select();
    try {
      await navigator.clipboard.writeText(address);
      outcome.textContent = words.copied;
    } catch {
      outcome.textContent = words.copyByHand;
    }
  }
  const { form } = openDialog(
    phrase(words.ready, { room }),
    [field(words.link, input, key ? "" : words.kept), outcome, keyField],
    [h("div", "buttons", button(text.close, closeDialogs), button(words.copy, copy, "button main"))],
  );
  form.onsubmit = (event) => event.preventDefault();
}

/** @param {Context} context */
export function makeRoom(context) {
  const { api, games, text, format } = context;
  const words = text.makeRoom;
  const game = h("select", "", ...games.map(({ name }) => new Option(format.game(name), name)));
  const name = exactInput();
  const guests = h("textarea", { rows: 2, autocapitalize: "off", spellcheck: false });
  let options = optionFields(context, games[0]);
  const optionsBox = h("div", "fields", ...options.nodes);
  game.onchange = () => {
    options = optionFields(context, games[game.selectedIndex]);
    optionsBox.replaceChildren(...options.nodes);
  };
  confirmAction(context, {
    title: [words.title],
    body: [
      field(words.game, game),
      field(words.name, name, words.nameHint),
      optionsBox,
      field(words.guests, guests, words.guestsHint),
    ],
    verb: words.verb,
    send: () =>
      api.post("rooms", {
        game: game.value,
        room: name.value.trim() || undefined,
        players: guests.value.match(/[^\s,、]+/g) ?? undefined,
        ...options.value(),
      }),
    done(made) {
      showInvite(context, made);
      return [words.done];
    },
  });
}
