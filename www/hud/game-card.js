// Builds the elements of a card that a game's view has asked for.

/** @import { GameCard } from "../wasm.js" */
import { button, h } from "../dom.js";

/**
 * The heading, the paragraphs and the table.
 * @param {GameCard} card
 */
export function cardBody({ title, paragraphs, heads, rows }) {
  const head = h("thead", "", h("tr", "", ...heads.map((label) => h("th", "", label))));
  const body = rows.map(({ cells, you }) =>
    h("tr", you ? "you" : "", ...cells.map((cell) => h("td", "", h("bdi", "", cell)))),
  );
  return [
    ...(title ? [h("h2", "", title)] : []),
    ...paragraphs.map((paragraph) => h("p", "", paragraph)),
    ...(rows.length ? [h("table", "", head, h("tbody", "", ...body))] : []),
  ];
}

/**
 * The question and its buttons.
 * @param {GameCard} card
 * @param {(index: number) => void} choose
 */
export function cardChoices({ question, choices, picked }, choose) {
  const buttons = choices.map((label, index) =>
    button(label, () => choose(index), index === picked ? "button picked" : "button"),
  );
  return [
    ...(question ? [h("p", "", question)] : []),
    ...(buttons.length ? [h("div", "choices", ...buttons)] : []),
  ];
}
