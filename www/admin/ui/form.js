// The fields of forms.

/** @import { Part } from "../types.js" */
import { h } from "../../dom.js";

let lastId = 0;

export const newId = () => `part-${++lastId}`;

/**
 * A field for names, ids and addresses, which a phone's keyboard must not correct.
 * @param {Partial<HTMLInputElement>} [props]
 */
export const exactInput = (props) =>
  h("input", { autocomplete: "off", autocapitalize: "off", spellcheck: false, ...props });

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string} [hint]
 */
export function field(label, control, hint) {
  control.id = newId();
  const node = h("div", "field", h("label", { htmlFor: control.id }, label), control);
  if (hint)
    control.setAttribute(
      "aria-describedby",
      node.appendChild(h("p", { className: "hint", id: newId() }, hint)).id,
    );
  return node;
}

/** @param {Part[]} label */
export function checkbox(...label) {
  const input = h("input", { type: "checkbox" });
  return { input, node: h("label", "check", input, h("span", "", ...label)) };
}

/**
 * A row of radio buttons that look like the page's other buttons.
 * @template Value
 * @param {string} legend
 * @param {[Value, string][]} options each value, with its label
 * @param {Value} initial
 */
export function choice(legend, options, initial) {
  const name = newId();
  const inputs = options.map(([value]) => h("input", { type: "radio", name, checked: value === initial }));
  const labels = options.map(([, label], index) => h("label", "chip", inputs[index], label));
  return {
    node: h("fieldset", "", h("legend", "", legend), h("div", "buttons", ...labels)),
    value: () => options[inputs.findIndex(({ checked }) => checked)][0],
  };
}

/**
 * Runs `action` when a form is submitted, and ignores further submissions until it has finished. The button is not
 * disabled meanwhile, because it would lose the focus.
 * @param {HTMLFormElement} form
 * @param {() => Promise<void>} action
 */
export function handleSubmit(form, action) {
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (form.classList.contains("busy")) return;
    form.classList.add("busy");
    await action().finally(() => form.classList.remove("busy"));
  };
}
