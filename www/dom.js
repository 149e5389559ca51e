import { locate } from "./files.js";

/**
 * Builds an element. Strings become text nodes, so nothing a player types is ever markup.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string | Partial<HTMLElementTagNameMap[K]>} props a class name, or properties
 * @param {(Node | string)[]} children
 */
export function h(tag, props, ...children) {
  const node = document.createElement(tag);
  if (props) Object.assign(node, typeof props === "string" ? { className: props } : props);
  node.append(...children);
  return node;
}

/** @param {string} name */
export const stylesheet = (name) => h("link", { rel: "stylesheet", href: `${locate(name)}` });

/** Settles when a stylesheet has come or failed. @param {HTMLLinkElement} sheet */
export const settled = (sheet) => new Promise((resolve) => (sheet.onload = sheet.onerror = resolve));

/** @param {string} label @param {() => void} onclick */
export const button = (label, onclick, className = "button") =>
  h("button", { type: "button", className, onclick }, label);

/** A button that shows only an icon. @param {string} label @param {string} path on a 24-unit square @param {() => void} onclick */
export function iconButton(label, path, onclick) {
  const [svg, line] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  line.setAttribute("d", path);
  svg.append(line);
  return h("button", { type: "button", className: "tool", title: label, ariaLabel: label, onclick }, svg);
}

/** Whether a key belongs to an IME conversion. Safari says so only by key code. @param {KeyboardEvent} event */
export const composing = (event) => event.isComposing || event.keyCode === 229;

/** Runs `action` on an Enter that is not an IME's. Forms would not do: a sandboxed frame blocks them.
 * @param {HTMLElement} field @param {() => void} action */
export function onEnter(field, action) {
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || composing(event)) return;
    event.preventDefault();
    action();
  });
}

/** @param {AbortSignal} signal @param {number} ms @param {() => void} action */
export function every(signal, ms, action) {
  const timer = setInterval(action, ms);
  signal.addEventListener("abort", () => clearInterval(timer));
}
