/** @import { Tab, Text } from "./types.js" */
import { h, setText } from "../dom.js";
import { TABS, link } from "./router.js";
import { find, svg } from "./ui/parts.js";

/** Each icon is a path on a 24-unit square. */
const ICONS = {
  overview: "M3 13h4l3-8 4 14 3-6h4",
  people: "M8 8a4 4 0 1 0 8 0a4 4 0 1 0-8 0M5 20c1-6 13-6 14 0",
  rooms: "M4 20h16M7 20V4h10v16M13.5 12v1",
  reports: "M6 21V4h12l-3 4 3 4H6",
  sanctions: "M4 12a8 8 0 1 0 16 0a8 8 0 1 0-16 0M6.5 6.5l11 11",
  worlds: "M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9",
  log: "M5 6h14M5 12h14M5 18h9",
};

/**
 * Fills the navigation bar.
 * @param {Text} text
 */
export function createTabs(text) {
  const badge = h("b", "badge");
  const links = TABS.map((section) => {
    const icon = svg(
      "svg",
      { viewBox: "0 0 24 24", "aria-hidden": "true" },
      svg("path", { d: ICONS[section] }),
    );
    return link({ section }, "", icon, h("span", "", text.tabs[section]));
  });
  const reports = links[TABS.indexOf("reports")];
  reports.append(badge);
  find("nav").ariaLabel = text.sections;
  find("nav").replaceChildren(...links);
  return {
    /** @param {Tab} tab */
    select(tab) {
      for (const [index, each] of links.entries()) each.ariaCurrent = TABS[index] === tab ? "page" : null;
    },
    /** @param {number} count */
    showReportCount(count) {
      setText(badge, count > 99 ? "99+" : `${count || ""}`);
    },
  };
}
