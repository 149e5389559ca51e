import { locate } from "./files.js";
export function h(tag, props, ...children) {
const node = document.createElement(tag);
if (props) Object.assign(node, typeof props === "string" ? { className: props } : props);
node.append(...children);
return node;
}
export const stylesheet = (name) => h("link", { rel: "stylesheet", href: `${locate(name)}` });
export const settled = (sheet) => new Promise((resolve) => (sheet.onload = sheet.onerror = resolve));
export const button = (label, onclick, className = "button") =>
h("button", { type: "button", className, onclick }, label);
export function iconButton(label, path, onclick) {
const [svg, line] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
svg.setAttribute("viewBox", "0 0 24 24");
line.setAttribute("d", path);
svg.append(line);
return h("button", { type: "button", className: "tool", title: label, ariaLabel: label, onclick }, svg);
}
export const composing = (event) => event.isComposing || event.keyCode === 229;
export function onEnter(field, action) {
field.addEventListener("keydown", (event) => {
if (event.key !== "Enter" || composing(event)) return;
event.preventDefault();
action();
});
}
export function every(signal, ms, action) {
const timer = setInterval(action, ms);
signal.addEventListener("abort", () => clearInterval(timer));
}