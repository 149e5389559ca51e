// The form in which a room's options are chosen.

/** @import { RoomOption } from "../room-options.js" */
/** @import { Lang } from "../wasm.js" */
import { h } from "../dom.js";
import { valuesOf, writeOptions } from "./query.js";

/** A number with more values than this is typed, and not picked from a list. */
const MOST_LISTED = 32;

/**
 * @param {RoomOption} option
 * @param {Lang} lang
 */
function controlFor(option, lang) {
  if (option.type === "switch") return h("input", { type: "checkbox" });
  if (option.type === "choice")
    return h("select", "", ...option.choices.map(({ value, label }) => new Option(label[lang], value)));
  const { min, max } = option;
  if (max - min >= MOST_LISTED)
    return h("input", { type: "number", min: `${min}`, max: `${max}`, required: true });
  return h("select", "", ...Array.from({ length: max - min + 1 }, (_, more) => new Option(`${min + more}`)));
}

/**
 * Makes one labelled control for each option.
 * @param {RoomOption[]} declared
 * @param {Lang} lang
 * @param {() => void} [onchange]
 */
export function optionFields(declared, lang, onchange) {
  const fields = declared.map((option) => ({ option, control: controlFor(option, lang) }));
  for (const { control } of fields) control.oninput = () => onchange?.();
  const isSwitch = (/** @type {Element} */ control) => control.matches("[type=checkbox]");
  return {
    lines: fields.map(({ option, control }) => h("label", "room-option", option.label[lang], control)),

    /** @param {string} query a canonical one */
    show(query) {
      for (const { option, control } of fields) {
        const value = valuesOf(query).get(option.key) ?? option.default;
        Object.assign(control, isSwitch(control) ? { checked: value === "on" } : { value });
      }
    },

    /** Returns the canonical query of what is chosen. */
    query() {
      const values = fields.map(({ option, control }) => {
        const written = option.type === "number" ? `${Number(control.value)}` : control.value;
        const value = isSwitch(control) ? (control.matches(":checked") ? "on" : "off") : written;
        return /** @type {const} */ ([option.key, value]);
      });
      return writeOptions(declared, new Map(values));
    },

    /** Has the browser point out a number that is out of range, and returns whether there is none. */
    reportValidity: () => fields.every(({ control }) => control.reportValidity()),

    /** @param {boolean} isEnabled */
    enable: (isEnabled) => fields.forEach(({ control }) => (control.disabled = !isEnabled)),
  };
}
