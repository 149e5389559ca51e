/** @import { Context } from "./types.js" */
/** @import { Notice } from "./wasm.js" */
import { composing, h, onEnter } from "./dom.js";

const KEPT_LINES = 30;
/** With more people than this, joins and leaves go untold. */
const CROWD = 16;

/** @param {Context} context */
export function createChat({ text, canvas, session }) {
  const log = h("div", { className: "log", role: "log" });
  const field = h("input", { hidden: true, maxLength: 200, placeholder: text.say, ariaLabel: text.say, autocomplete: "off", enterKeyHint: "send" });

  /** @param {HTMLElement} line */
  function add(line) {
    log.append(line);
    if (log.children.length > KEPT_LINES) log.firstChild?.remove();
  }
  const tell = (/** @type {string} */ message) => add(h("p", "system", message));

  onEnter(field, () => {
    if (field.value.trim()) session()?.chat(field.value);
    field.value = "";
    canvas.focus();
  });
  field.onkeydown = (event) => event.key === "Escape" && !composing(event) ? canvas.focus() : undefined;
  field.onblur = () => (field.hidden = true);

  return {
    element: h("div", "hud chat", log, field),
    tell,
    open() {
      field.hidden = false;
      field.focus();
    },
    /** @param {Notice} notice */
    hear(notice) {
      if (notice.type === "chat") add(h("p", "", h("bdi", "who", notice.name), " ", h("bdi", "", notice.text)));
      else if (notice.type === "chat_limited") tell(text.slowDown);
      else if ((notice.type === "join" || notice.type === "leave") && !notice.you) {
        if ((session()?.stats().players ?? 0) <= CROWD) tell(text[notice.type](notice.name));
      }
    },
  };
}
