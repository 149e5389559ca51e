// Small helpers for building the page's elements.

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

/** @param {string} path from the root of `www/` */
export const stylesheet = (path) => h("link", { rel: "stylesheet", href: `${locate(path)}` });

/**
 * Resolves when a stylesheet has come or failed.
 * @param {HTMLLinkElement} sheet
 */
export const settled = (sheet) => new Promise((resolve) => (sheet.onload = sheet.onerror = resolve));

/**
 * @param {string} label
 * @param {() => void} onclick
 */
export const button = (label, onclick, className = "button") =>
  h("button", { type: "button", className, onclick }, label);

/**
 * A button that shows an icon, and has its label for a tooltip.
 * @param {string} label
 * @param {string} path an SVG path on a 24-unit square
 * @param {() => void} onclick
 */
export function iconButton(label, path, onclick) {
  const [svg, line] = ["svg", "path"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  svg.setAttribute("viewBox", "0 0 24 24");
  line.setAttribute("d", path);
  svg.append(line);
  return h("button", { type: "button", className: "tool", title: label, ariaLabel: label, onclick }, svg);
}

/**
 * @param {string} label
 * @param {() => void} onclick
 */
export const closeButton = (label, onclick) => iconButton(label, "M7 7l10 10M17 7L7 17", onclick);

/**
 * A box that scrolls, and shows an arrow while there is more below, since a phone shows no scroll bar.
 * @param {(Node | string)[]} children
 */
export function scroller(...children) {
  const content = h("div", "content", ...children);
  const box = h("div", "scroller", content);
  const update = () => {
    const hidden = box.scrollHeight - box.clientHeight;
    box.classList.toggle("has-more", hidden - box.scrollTop > 1);
    // Only a box that has the focus can be scrolled by keys.
    if (hidden > 1) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  };
  const observer = new ResizeObserver(update);
  observer.observe(box);
  observer.observe(content);
  box.onscroll = update;
  return box;
}

/**
 * Sets an element's text, unless it is the same. Rewriting a live region makes a screen reader say it again.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Calls `action` at an interval, until `signal` aborts.
 * @param {AbortSignal} signal
 * @param {number} ms
 * @param {() => void} action
 */
export function every(signal, ms, action) {
  const timer = setInterval(action, ms);
  signal.addEventListener("abort", () => clearInterval(timer));
}
