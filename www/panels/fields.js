// The labelled controls that several panels use.

import { h } from "../dom.js";

/**
 * @param {string} label
 * @param {(isOn: boolean) => void} [change]
 */
export function checkbox(label, change) {
  const box = h("input", { type: "checkbox", onchange: () => change?.(box.checked) });
  return { box, line: h("div", "switches", h("label", "", box, label)) };
}

/**
 * @param {string} label
 * @param {number} maxLength
 */
export function textField(label, maxLength) {
  const field = h("input", { maxLength, autocomplete: "off", enterKeyHint: "send" });
  return { field, line: h("label", "", label, field) };
}
