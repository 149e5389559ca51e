// Lists that are searched, and shown a page at a time.

/** @import { Context, Part, Route } from "../types.js" */
import { button, h } from "../../dom.js";
import { rememberSearch } from "../router.js";
import { exactInput } from "./form.js";
import { keyed, patch } from "./patch.js";

const PAGE = 50;
/** More rows than this would be slow to poll for, and a search finds the rest. */
const MOST_ROWS = 500;
const TYPING_PAUSE_MS = 200;

/**
 * @param {unknown} key what the row stands for
 * @param {Part[]} lines
 * @param {Part[]} buttons
 */
export const row = (key, lines, ...buttons) =>
  keyed(key, h("li", "row", h("div", "lines", ...lines), h("div", "buttons", ...buttons)));

/**
 * A list that says how many rows it has left out, and offers more.
 * @param {Context} context
 */
export function createList({ text, format, refresh }) {
  const node = h("div", "list");
  let limit = PAGE;

  /** @param {number} count */
  function footer(count) {
    const more = button(text.list.showMore, () => {
      limit += PAGE;
      refresh();
    });
    const rest = h("p", "hint", text.list.more(format.number(count)));
    return h("div", "more", rest, limit < MOST_ROWS ? more : "");
  }

  return {
    node,
    limit: () => limit,
    /**
     * @template Item
     * @param {Item[]} items
     * @param {(item: Item) => Element} toRow
     * @param {string} whenEmpty
     * @param {number} total how many there are, if the relay sent only some
     */
    show(items, toRow, whenEmpty, total = items.length) {
      const rows = items.slice(0, limit).map(toRow);
      if (!rows.length) return patch(node, h("p", "empty", whenEmpty));
      patch(node, h("ul", "", ...rows), total > rows.length ? footer(total - rows.length) : "");
    },
  };
}

const fold = (/** @type {string} */ text) => text.normalize("NFKC").toLowerCase();

/**
 * A search field, which refreshes the section as the host types.
 * @param {Context} context
 * @param {Route} route
 * @param {string} label
 */
export function createSearch({ refresh }, route, label) {
  const input = exactInput({
    type: "search",
    placeholder: label,
    ariaLabel: label,
    value: route.search ?? "",
  });
  const value = () => input.value.trim();
  let timer = 0;
  input.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (!input.isConnected) return;
      rememberSearch(value());
      refresh();
    }, TYPING_PAUSE_MS);
  };
  return {
    node: input,
    value,
    /**
     * Searches in the page, for a list that the relay sends whole.
     * @param {(string | null | undefined)[]} fields
     */
    matches: (...fields) => fold(fields.join("\n")).includes(fold(value())),
  };
}
