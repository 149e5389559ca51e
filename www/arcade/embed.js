/** @import { EmbedText } from "../types.js" */
import { button, h, settled, stylesheet } from "../dom.js";

const FRAME = [
  ["width", "100%"],
  ["height", "450"],
  ["style", "max-width: 800px; border: 0"],
  ["allow", "fullscreen; gamepad; clipboard-write"],
];

/**
 * Writes an element as HTML. A document with no window loads nothing, and one that is XML has no styles for the page's
 * policy to refuse.
 * @param {string} tag
 * @param {string[][]} attributes
 */
function markup(tag, attributes) {
  const element = document.implementation.createDocument(null, null).createElement(tag);
  for (const [name, value] of attributes) element.setAttribute(name, value);
  return new XMLSerializer().serializeToString(element).replace(/\/>$/, `></${tag}>`).replaceAll('=""', "");
}

/**
 * Whether another site may load the script. A browser runs a module from elsewhere only if its host allows that.
 * @param {URL} script
 */
async function isShared(script) {
  const response = await fetch(script, { method: "HEAD", cache: "no-store" }).catch(() => null);
  // An answer from another origin can be read only if it is shared, and it hides the header that says so.
  return (
    !!response?.ok &&
    (response.type === "cors" || response.headers.get("access-control-allow-origin") === "*")
  );
}

/**
 * Shows the markup that puts this game in another page.
 * @param {{ page: URL, game: string, attributes: string[][], text: EmbedText }} arcade
 */
export async function showEmbed({ page, game, attributes, text }) {
  // The player's own name stays behind.
  const options = [
    ...(game ? [["game", game]] : []),
    ...attributes.filter(([name]) => name !== "game" && name !== "name"),
  ];
  // As an attribute, a relay that a stranger's link named could supply code to the host page.
  const own = options.filter(([name]) => name !== "relay");
  const says = h("p", { role: "status" });

  /**
   * @param {string} label
   * @param {string} value
   */
  function snippet(label, value) {
    const field = h("textarea", { value, readOnly: true, rows: 4 });
    async function copy() {
      field.select();
      try {
        await navigator.clipboard.writeText(value);
        says.textContent = text.copied;
      } catch {
        says.textContent = text.byHand;
      }
    }
    return h("div", "", h("label", "", label, field), button(text.copy, copy));
  }

  const script = new URL("warpback.js", page);
  const lines = `${markup("script", [
    ["type", "module"],
    ["src", script.href],
  ])}\n${markup("warpback-game", own)}`;
  const frame = markup("iframe", [
    ["src", `${page}?${new URLSearchParams([...options, ["embed", ""]])}`],
    ["title", game || "replay"],
    ...FRAME,
  ]);
  const snippets = (await isShared(script))
    ? [snippet(text.element, lines), snippet(text.orFrame, frame)]
    : [snippet(text.frame, frame), h("div", "", h("p", "", text.notShared))];

  const sheet = stylesheet("arcade/embed.css");
  const dialog = h(
    "dialog",
    { className: "embed", ariaLabel: text.title, onclose: () => dialog.remove() },
    sheet,
    h("h2", "", text.title),
    ...snippets,
    h(
      "div",
      "foot",
      says,
      button(text.close, () => dialog.close()),
    ),
  );
  document.body.append(dialog);
  await settled(sheet);
  dialog.showModal();
}
