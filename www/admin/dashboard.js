// The page once the host has signed in. It opens the section that the route names, and keeps it up to date.

/** @import { Lang } from "../wasm.js" */
/** @import { Session } from "./sign-in.js" */
/** @import { Context, Route, Section, Text } from "./types.js" */
import { h, setText } from "../dom.js";
import { explain } from "./api.js";
import { createFormat } from "./format.js";
import { poll } from "./poll.js";
import { currentRoute, tabOf } from "./router.js";
import { logSection } from "./sections/log.js";
import { overviewSection } from "./sections/overview.js";
import { peopleSection } from "./sections/people.js";
import { reportsSection } from "./sections/reports.js";
import { roomSection } from "./sections/room.js";
import { roomsSection } from "./sections/rooms.js";
import { sanctionsSection } from "./sections/sanctions.js";
import { worldSection } from "./sections/world.js";
import { worldsSection } from "./sections/worlds.js";
import { createTabs } from "./tabs.js";
import { closeDialogs } from "./ui/dialog.js";
import { find, setTitle } from "./ui/parts.js";
import { pointerAtRest } from "./ui/pointer.js";
import { clearToast } from "./ui/toast.js";

const SECTION_POLL_MS = 2000;
const REPORT_COUNT_POLL_MS = 10_000;

/** @type {Record<Route["section"], (context: Context, route: any, signal: AbortSignal) => Section<any>>} */
const SECTIONS = {
  overview: overviewSection,
  people: peopleSection,
  rooms: roomsSection,
  room: roomSection,
  reports: reportsSection,
  sanctions: sanctionsSection,
  worlds: worldsSection,
  world: worldSection,
  log: logSection,
};

/**
 * Puts a section on the page, and polls for it until `signal` aborts. Returns the function that refreshes it.
 * @param {Context} context
 * @param {Section<unknown>} section
 * @param {AbortSignal} signal
 */
function mount({ text }, { title, tools = [], content, load, show }, signal) {
  const heading = h("h1", { tabIndex: -1 }, ...title);
  const problem = h("p", { className: "banner", role: "alert" });
  const loading = h("p", "empty", text.loading);
  const top = h("div", "top", heading, h("div", "buttons", ...tools));
  find("main").replaceChildren(top, problem, ...content, loading);
  scrollTo(0, 0);
  // A screen reader learns of the new section from this.
  heading.focus({ preventScroll: true });
  return poll({
    intervalMs: SECTION_POLL_MS,
    signal,
    load,
    ready: pointerAtRest,
    show(data) {
      loading.remove();
      setText(problem, data.unanswered?.length ? text.errors.unanswered(data.unanswered.join(", ")) : "");
      show(data);
    },
    fail(error) {
      loading.remove();
      setText(problem, `${explain(error, text)} ${text.errors.retrying}`);
    },
  });
}

/** @param {Session & { lang: Lang, text: Text, signal: AbortSignal }} options */
export function showDashboard({ api, games, lang, text, signal }) {
  const tabs = createTabs(text);
  let opened = new AbortController();
  let refresh = () => {};
  /** @type {Context} */
  const context = {
    api,
    games,
    text,
    format: createFormat(lang, text, api.now),
    refresh: () => refresh(),
    showReportCount: tabs.showReportCount,
  };

  function close() {
    opened.abort();
    closeDialogs();
    clearToast();
  }

  function open() {
    close();
    opened = new AbortController();
    const route = currentRoute();
    const tab = tabOf(route.section);
    tabs.select(tab);
    setTitle(`${text.tabs[tab]} · ${text.admin}`);
    refresh = mount(context, SECTIONS[route.section](context, route, opened.signal), opened.signal);
  }

  addEventListener("popstate", open, { signal });
  signal.addEventListener("abort", close);
  open();
  poll({
    intervalMs: REPORT_COUNT_POLL_MS,
    signal,
    load: () => api.get("reports"),
    show: ({ reports }) => tabs.showReportCount(reports.length),
    // The open section already says when the relay cannot be reached.
    fail() {},
  });
}
