/** @import { Answers, Context, Place, Section, Version } from "../types.js" */
import { h } from "../../dom.js";
import { link } from "../router.js";
import { confirmAction } from "../ui/dialog.js";
import { createList, row } from "../ui/list.js";
import { facts, isolate, phrase, rowButton } from "../ui/parts.js";

/**
 * @param {Context} context
 * @param {Place} place
 * @param {Version} version
 */
function versionRow(context, place, { at, cause, name }) {
  const { api, text, format } = context;
  const words = text.world;
  const describe = () => [
    h("p", "headline", h("span", "", ...phrase(words.causes[cause], { name: name || text.people.nameless }))),
    facts(format.ago(at), format.date(at)),
  ];
  const restore = () =>
    confirmAction(context, {
      title: phrase(words.title, { room: place.room }),
      body: [h("div", "lines", ...describe()), h("p", "", words.effect)],
      verb: words.restore,
      isHarsh: true,
      send: () => api.post("restores", { ...place, at }),
      done: (answer) => phrase(words.done, { room: place.room, time: format.date(answer.at) }),
    });
  return row([at, cause], describe(), rowButton(words.restore, format.date(at), restore));
}

/**
 * The versions to which one world can be put back.
 * @param {Context} context
 * @param {{ place: Place }} route
 * @returns {Section<Answers["versions"]>}
 */
export function worldSection(context, { place }) {
  const { api, text } = context;
  const words = text.world;
  const list = createList(context);
  return {
    title: [isolate(place.room), " ", h("span", "count", text.worlds.history)],
    tools: [link({ section: "room", place }, "button", words.watch)],
    content: [h("p", "hint", words.advice), list.node],
    load: () => api.get("versions", place),
    show: ({ versions }) => list.show(versions, (version) => versionRow(context, place, version), words.none),
  };
}
