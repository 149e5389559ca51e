/** @import { Action, Answers, Context, Route, Section } from "../types.js" */
import { h } from "../../dom.js";
import { createList, createSearch, row } from "../ui/list.js";
import { code, facts, isolate, phrase } from "../ui/parts.js";
import { targetFacts } from "../ui/rows.js";

/**
 * @param {Context} context
 * @param {Action} action
 */
function labelOf({ text }, { action }) {
  /** @type {Record<string, string | undefined>} */
  const labels = text.log.actions;
  return labels[action] ?? action;
}

/**
 * @param {Context} context
 * @param {Action} action
 */
function actionRow(context, action) {
  const { text, format } = context;
  const { at, by, by_name, from, name, seconds, to } = action;
  return row(action, [
    h("p", "headline", h("span", "verb", labelOf(context, action)), " ", name ? isolate(name) : ""),
    facts(
      ...targetFacts(context, action),
      !!seconds && format.duration(seconds),
      !!to && text.log.restoredTo(format.date(to)),
    ),
    action.text ? h("blockquote", "", isolate(action.text)) : "",
    facts(
      format.date(at),
      by === "host" ? text.log.byHost : phrase(text.log.byModerator, { name: by_name || by }),
      by !== "host" && by_name && code(by),
      from && code(from),
    ),
  ]);
}

/**
 * What the host and the moderators have done.
 * @param {Context} context
 * @param {Route} route
 * @returns {Section<Answers["log"]>}
 */
export function logSection(context, route) {
  const { api, text } = context;
  const search = createSearch(context, route, text.log.search);
  const list = createList(context);
  return {
    title: [text.tabs.log],
    content: [search.node, list.node],
    load: () => api.get("log"),
    show({ log }) {
      const found = log.filter((it) =>
        search.matches(
          labelOf(context, it),
          it.name,
          it.player,
          it.address,
          it.room,
          it.text,
          it.by,
          it.by_name,
        ),
      );
      list.show(
        found,
        (action) => actionRow(context, action),
        search.value() ? text.list.noMatch : text.log.none,
      );
    },
  };
}
