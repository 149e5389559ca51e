// Small pieces of the page that many screens use.

/** @import { Part } from "../types.js" */
import { h } from "../../dom.js";

const SITE_TITLE = document.title;

/** @param {string} selector for an element of `index.html` */
export const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @param {string} title */
export function setTitle(title) {
  document.title = `${title} · ${SITE_TITLE}`;
}

/**
 * Wraps text that a visitor wrote, so that its direction cannot reorder the words round it. Explicit direction marks are
 * dropped, since one of them could end the isolation early.
 * @param {string} text
 */
export const isolate = (text, className = "") =>
  h("bdi", className, text.replace(/[\u202a-\u202e\u2066-\u2069]/g, ""));

/**
 * Shows an id or an address.
 * @param {string} text
 */
export const code = (text) => h("code", "", isolate(text));

/**
 * Fills the `{slots}` of a translated sentence. Each value that is a string is isolated.
 * @param {string} template
 * @param {Record<string, Part>} values
 * @returns {Part[]}
 */
export function phrase(template, values) {
  return template.split(/\{(\w+)\}/).map((piece, index) => {
    if (index % 2 === 0) return piece;
    const value = values[piece];
    return typeof value === "string" ? isolate(value) : value;
  });
}

/**
 * @param {string} label
 * @param {"" | "good" | "bad"} tone
 */
export const tag = (label, tone = "") => h("span", `tag ${tone}`, label);

/**
 * A line of short facts. Those that are missing are left out.
 * @param {(Part | Part[] | null | undefined | false)[]} items
 */
export const facts = (...items) =>
  h("p", "facts", ...items.flatMap((item) => (item ? [h("span", "", ...[item].flat())] : [])));

/**
 * A button in a list. A screen reader also hears what it acts on, since every row has the same label.
 * @param {string} label
 * @param {string} subject
 * @param {() => void} onclick
 */
export const rowButton = (label, subject, onclick, className = "button") =>
  h("button", { type: "button", className, ariaLabel: `${label}: ${subject}`, onclick }, label);

/**
 * @param {string} name
 * @param {Record<string, string>} attributes
 * @param {Node[]} children
 */
export function svg(name, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [attribute, value] of Object.entries(attributes)) node.setAttribute(attribute, value);
  node.append(...children);
  return node;
}
