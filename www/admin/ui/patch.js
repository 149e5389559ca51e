// Updates part of the page in place. A section builds its rows afresh for each answer, and only what differs reaches the
// document, so the focus, the selection and the scroll position survive a poll.

/** @import { Part } from "../types.js" */

/** @type {WeakMap<Node, string>} */
const keys = new WeakMap();

/**
 * Says what an element stands for, so that it is only ever updated from another that stands for the same thing.
 * @template {Element} Row
 * @param {unknown} key anything that JSON can hold
 * @param {Row} element
 */
export function keyed(key, element) {
  keys.set(element, JSON.stringify(key));
  return element;
}

const identity = (/** @type {Node} */ node) => `${node.nodeName} ${keys.get(node) ?? ""}`;

/**
 * Of an element's properties, only `onclick` is carried over. Form fields therefore belong outside what is patched.
 * @param {Node} node
 * @param {Node} fresh
 */
function update(node, fresh) {
  if (!(node instanceof Element && fresh instanceof Element)) {
    if (node.nodeValue !== fresh.nodeValue) node.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of node.getAttributeNames()) if (!fresh.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of fresh.attributes)
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  if (node instanceof HTMLElement && fresh instanceof HTMLElement) node.onclick = fresh.onclick;
  patch(node, ...fresh.childNodes);
}

/**
 * Puts a parent's children in order. A node that is moved loses its focus and its selection, so the others move round
 * the one that has either.
 * @param {Element} parent
 * @param {Node[]} wanted
 */
function arrange(parent, wanted) {
  if (wanted.every((node, index) => parent.childNodes[index] === node)) return;
  const selection = getSelection();
  const inUse = selection && !selection.isCollapsed ? selection.anchorNode : document.activeElement;
  const pinned = wanted.find((node) => node.contains(inUse));
  /** @type {Node | null} */
  let next = null;
  for (const node of [...wanted].reverse()) {
    const isInPlace = node.parentNode === parent && node.nextSibling === next;
    if (node !== pinned && !isInPlace) parent.insertBefore(node, next);
    next = node;
  }
}

/**
 * Makes a parent's children look like these.
 * @param {Element} parent
 * @param {Part[]} children
 */
export function patch(parent, ...children) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of parent.childNodes)
    spare.set(identity(node), [...(spare.get(identity(node)) ?? []), node]);
  const wanted = children.map((child) => {
    const fresh = typeof child === "string" ? new Text(child) : child;
    const node = spare.get(identity(fresh))?.shift();
    if (node) update(node, fresh);
    return node ?? fresh;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  arrange(parent, wanted);
}
