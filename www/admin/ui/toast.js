/** @import { Part } from "../types.js" */
import { h } from "../../dom.js";
import { find } from "./parts.js";

const SHOWN_MS = 6000;

export const clearToast = () => find("#toasts").replaceChildren();

/**
 * Says for a few seconds what has been done. It replaces the message before, so that they never pile up over a list.
 * @param {Part[]} message
 */
export function toast(message, { isBad = false } = {}) {
  const node = h("p", isBad ? "toast bad" : "toast", ...message);
  find("#toasts").replaceChildren(node);
  setTimeout(() => node.remove(), SHOWN_MS);
}
