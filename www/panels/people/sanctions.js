/** @import { Context, PanelText } from "../../types.js" */
/** @import { Service } from "../service.js" */
/** @import { Sheet } from "../sheet.js" */
import { button, h } from "../../dom.js";
import { entriesOf } from "../service.js";

/**
 * Lists the bans and mutes that the moderator may lift.
 * @param {Context} context
 * @param {PanelText["moderator"]} text
 * @param {Service} service
 * @param {Sheet} sheet
 */
export function showSanctions(context, text, service, sheet) {
  sheet.showReply(text.sanctions, service.ask({ type: "sanctions" }), ({ sanctions }) => {
    const rows = entriesOf(sanctions, { kind: "string", until: "number" }).map((entry) => {
      const player = typeof entry.player === "string" ? entry.player : null;
      const name = (typeof entry.name === "string" && entry.name) || player || text.anAddress;
      const nameTag = () => context.hud().people.nameTag({ player, name });
      const until = context.text.time(new Date(entry.until * 1000));
      const state = text.until[entry.kind === "ban" ? "ban" : "mute"](until);
      const effect = entry.with_address ? `${state} ${text.coversAddress}` : state;
      const lift = button(text.lift, () =>
        sheet.ask({
          verb: text.lift,
          subject: nameTag(),
          effect,
          act: () => service.ask({ type: "lift", sanction: entry.sanction }),
          done: () => text.lifted,
          errors: { not_found: text.alreadyOver },
        }),
      );
      const words = h("div", "", nameTag(), h("p", "", effect));
      return h("div", { className: "entry", role: "group", ariaLabel: name }, words, lift);
    });
    return rows.length ? rows : [h("p", "", text.noSanctions)];
  });
}
