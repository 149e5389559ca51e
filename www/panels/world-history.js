/** @import { Context, PanelText } from "../types.js" */
/** @import { Service } from "./service.js" */
/** @import { Sheet } from "./sheet.js" */
import { button, h } from "../dom.js";
import { entriesOf } from "./service.js";

/**
 * Lists the earlier versions of a world on a relay, each with a button that puts it back.
 * @param {Context} context
 * @param {PanelText["history"]} text
 * @param {Service} service
 * @param {Sheet} sheet
 */
export function showHistory({ config, hud }, text, service, sheet) {
  // Versions can be moments apart, so these times have their seconds.
  const format = (/** @type {number} */ at) =>
    new Date(at * 1000).toLocaleString(config.lang, { dateStyle: "medium", timeStyle: "medium" });

  /** @param {{ at: number, cause: string, name?: unknown }} version */
  function row({ at, cause, name }) {
    const isJoin = cause === "joined" && typeof name === "string";
    const why = isJoin ? text.joined(name) : cause === "restored" ? text.restored : text.edits;
    const restore = button(text.restore, () =>
      sheet.ask({
        verb: text.restore,
        subject: h("span", "", format(at)),
        effect: text.effect,
        // The room starts again, and the reply may be lost with the socket.
        act: () =>
          service.ask(
            { type: "restore", at },
            (notice) => notice.type === "new_match" && notice.cause === "restored",
          ),
        done: () => void hud().overlays.close(),
        errors: text.errors,
      }),
    );
    const words = h("div", "", format(at), h("p", "", why));
    return h("div", { className: "entry", role: "group", ariaLabel: `${format(at)} ${why}` }, words, restore);
  }

  sheet.showReply(text.title, service.ask({ type: "versions" }), ({ versions }) => {
    const rows = entriesOf(versions, { at: "number", cause: "string" }).map(row);
    return [h("p", "", rows.length ? text.idea : text.none), ...rows];
  });
}
