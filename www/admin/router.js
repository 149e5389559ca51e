// Keeps the open section in the browser's history. The URL names only the section. A room's name, which may be a private
// code, and the text of a search go in the entry's state, so that neither shows in the address bar or in a copied link.

/** @import { Part, Route, Tab } from "./types.js" */
import { h } from "../dom.js";

/** @type {Tab[]} */
export const TABS = ["overview", "people", "rooms", "reports", "sanctions", "worlds", "log"];

/**
 * Returns the tab under which a section lies.
 * @param {string} section
 * @returns {Tab}
 */
export const tabOf = (section) => TABS.find((tab) => tab === section || tab === `${section}s`) ?? "overview";

/** @returns {Route} */
export function currentRoute() {
  const section = location.hash.slice(1);
  const { place, search } = history.state ?? {};
  if ((section === "room" || section === "world") && place) return { section, place };
  return { section: tabOf(section), search };
}

/** @param {Route} route */
export function go({ section, ...state }) {
  const isSamePlace = location.hash === `#${section}` && !state.place;
  history[isSamePlace ? "replaceState" : "pushState"](state, "", `#${section}`);
  dispatchEvent(new PopStateEvent("popstate"));
}

/**
 * Notes a search, so that Back returns to its results.
 * @param {string} search
 */
export const rememberSearch = (search) => history.replaceState({ search }, "");

/**
 * @param {Route} route
 * @param {string} className
 * @param {Part[]} children
 */
export function link(route, className, ...children) {
  const onclick = (/** @type {MouseEvent} */ event) => {
    event.preventDefault();
    go(route);
  };
  return h("a", { href: `#${route.section}`, className, onclick }, ...children);
}
