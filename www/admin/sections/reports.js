/** @import { Answers, Context, Report, Section } from "../types.js" */
import { h } from "../../dom.js";
import { openPerson } from "../dialogs/person.js";
import { sanctionPerson } from "../dialogs/sanction.js";
import { confirmAction } from "../ui/dialog.js";
import { createList } from "../ui/list.js";
import { code, facts, isolate, phrase, rowButton } from "../ui/parts.js";
import { keyed } from "../ui/patch.js";
import { chatBox, chatText, roomLink } from "../ui/rows.js";

/**
 * @param {Context} context
 * @param {Report} report
 */
function dismiss(context, { id, name, player }) {
  const words = context.text.reports;
  confirmAction(context, {
    title: phrase(words.dismissTitle, { name: name || player }),
    body: [h("p", "", words.dismissEffect)],
    verb: words.dismiss,
    send: () => context.api.delete("reports", id),
    done: () => [words.dismissed],
  });
}

/**
 * @param {Context} context
 * @param {Report} report
 */
function reportCard(context, report) {
  const { text, format } = context;
  const words = text.reports;
  const name = report.name || text.people.nameless;
  const evidence = chatBox(words.chat, report.chat, (line) =>
    h("p", line.player === report.player ? "line accused" : "line", ...chatText(context, line)),
  );
  const card = h(
    "li",
    "card report",
    h("div", "top", h("h2", "", isolate(name)), roomLink(context, report)),
    facts(code(report.player), report.address && code(report.address)),
    report.reason ? h("blockquote", "", isolate(report.reason)) : "",
    facts(phrase(words.by, { name: report.reporter_name || report.reporter }), format.ago(report.at)),
    report.chat.length ? evidence : h("p", "hint", words.noChat),
    h(
      "div",
      "buttons",
      rowButton(text.bans.verb, name, () => sanctionPerson(context, "bans", report), "button caution"),
      rowButton(text.mutes.verb, name, () => sanctionPerson(context, "mutes", report)),
      rowButton(words.more, name, () => openPerson(context, report)),
      rowButton(words.dismiss, name, () => dismiss(context, report)),
    ),
  );
  return keyed(report.id, card);
}

/**
 * What players have reported, with the chat as it then was.
 * @param {Context} context
 * @returns {Section<Answers["reports"]>}
 */
export function reportsSection(context) {
  const { api, text } = context;
  const list = createList(context);
  return {
    title: [text.tabs.reports],
    content: [list.node],
    load: () => api.get("reports"),
    show({ reports }) {
      context.showReportCount(reports.length);
      list.show(reports, (report) => reportCard(context, report), text.reports.none);
    },
  };
}
