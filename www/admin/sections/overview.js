/** @import { Answers, Context, FromCluster, Relay, Section } from "../types.js" */
import { button, h } from "../../dom.js";
import { announce } from "../dialogs/announce.js";
import { HOUR, MINUTE } from "../format.js";
import { chart } from "../ui/chart.js";
import { choice } from "../ui/form.js";
import { isolate, tag } from "../ui/parts.js";
import { keyed, patch } from "../ui/patch.js";

const SPANS = [HOUR, 6 * HOUR, 24 * HOUR];

const FIGURES = /** @type {const} */ ([
  { key: "clients", unit: "", leastTop: 5 },
  { key: "rooms", unit: "", leastTop: 5 },
  { key: "cpu", unit: "%", leastTop: 10 },
  { key: "late_ms", unit: " ms", leastTop: 20 },
]);

/**
 * @param {Context} context
 * @param {string} problem
 */
function problemNote({ text }, problem) {
  /** @type {Record<string, { title: string, advice: string } | undefined>} */
  const known = text.problems;
  // Another relay of the cluster may be newer than this page.
  const { title, advice } = known[problem] ?? { title: problem, advice: text.overview.unknownProblem };
  return keyed(problem, h("div", "problem", h("h3", "", title), h("p", "", advice)));
}

/**
 * @param {Context} context
 * @param {Relay} relay
 * @param {number} seconds
 */
function relayReport(context, relay, seconds) {
  const { text, format } = context;
  const words = text.overview;
  const current = { ...relay.load.at(-1), clients: relay.clients, rooms: relay.rooms };
  const notes = {
    clients: words.outOf(format.number(relay.max_clients)),
    rooms: words.outOf(format.number(relay.max_rooms)),
    cpu: words.ofOneCore,
    late_ms: words.behindSchedule,
  };
  const figures = FIGURES.map(({ key, unit, leastTop }) => {
    const label = words.figures[key];
    const value = current[key];
    const points = relay.load.map((sample) => ({ at: sample.at, value: sample[key] }));
    return h(
      "div",
      `card figure ${key}`,
      h("h3", "", label),
      h(
        "p",
        "",
        h("b", "", value === undefined ? "–" : format.number(value) + unit),
        " ",
        h("span", "hint", notes[key]),
      ),
      points.length
        ? chart(context, { label, unit, leastTop, points, seconds })
        : h("p", "hint", words.noSamples),
    );
  });
  const health = relay.problems.length ? tag(words.unwell, "bad") : tag(words.well, "good");
  return keyed(
    relay.relay,
    h(
      "section",
      "",
      h("h2", "headline", isolate(relay.relay || words.thisRelay), " ", health),
      ...relay.problems.map((problem) => problemNote(context, problem)),
      h("div", "figures", ...figures),
    ),
  );
}

/**
 * The health and the load of each relay.
 * @param {Context} context
 * @returns {Section<Answers["overview"] & FromCluster>}
 */
export function overviewSection(context) {
  const { api, text, format } = context;
  const words = text.overview;
  const span = choice(
    words.span,
    SPANS.map((seconds) => [seconds, words.hours(seconds / HOUR)]),
    HOUR,
  );
  span.node.className = "inline";
  span.node.onchange = context.refresh;
  const reports = h("div", "stack");

  /** @param {Relay[]} relays */
  function totals(relays) {
    const sum = (/** @type {"clients" | "rooms"} */ key) =>
      format.number(relays.reduce((total, relay) => total + relay[key], 0));
    return h("p", "", words.totals(sum("clients"), sum("rooms")));
  }

  /** @param {string} url */
  const silentRelay = (url) =>
    keyed(
      url,
      h(
        "section",
        "",
        h("h2", "headline", isolate(url), " ", tag(words.silent, "bad")),
        h("p", "problem", words.silentAdvice),
      ),
    );

  return {
    title: [text.tabs.overview],
    tools: [button(text.announce.toAll, () => announce(context), "button main")],
    content: [span.node, reports],
    load: () => api.get("overview", { minutes: span.value() / MINUTE }),
    show({ relays, unanswered = [] }) {
      // The order of the answers may differ from one poll to the next.
      const sorted = [...relays].sort((a, b) => a.relay.localeCompare(b.relay));
      patch(
        reports,
        relays.length > 1 ? totals(relays) : "",
        ...unanswered.map(silentRelay),
        ...sorted.map((relay) => relayReport(context, relay, span.value())),
      );
    },
  };
}
