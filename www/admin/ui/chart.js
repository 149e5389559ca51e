// A small chart of one figure over time.

/** @import { Context } from "../types.js" */
import { h } from "../../dom.js";
import { svg } from "./parts.js";

const WIDTH = 600;
const HEIGHT = 100;

/** @typedef {{ at: number, value: number }} Point */

/**
 * Returns the first of 1, 2, 5, 10, 20 and so on that is at least `value`.
 * @param {number} value
 */
function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((step) => step * power >= value) ?? 10);
}

/**
 * Splits points where samples are missing, so that the time for which a relay was down is not drawn as load.
 * @param {Point[]} points
 */
function unbrokenRuns(points) {
  const steps = points.slice(1).map(({ at }, index) => at - points[index].at);
  const usualStep = [...steps].sort((a, b) => a - b)[steps.length >> 1];
  /** @type {Point[][]} */
  const runs = [];
  for (const [index, point] of points.entries()) {
    if (index === 0 || steps[index - 1] > 3 * usualStep) runs.push([]);
    runs[runs.length - 1].push(point);
  }
  return runs;
}

/**
 * @param {Context} context
 * @param {object} series
 * @param {string} series.label
 * @param {string} series.unit
 * @param {number} series.leastTop keeps the noise of an idle relay from filling the chart
 * @param {Point[]} series.points the oldest first; there must be at least one
 * @param {number} series.seconds how far back the chart reaches
 */
export function chart({ api, text, format }, { label, unit, leastTop, points, seconds }) {
  const start = api.now() - seconds;
  const peak = points.reduce((highest, point) => (point.value >= highest.value ? point : highest));
  const top = roundUp(Math.max(peak.value, leastTop));
  const x = (/** @type {Point} */ { at }) =>
    Math.max(0, Math.min(WIDTH, ((at - start) / seconds) * WIDTH)).toFixed(1);
  const y = (/** @type {Point} */ { value }) => (HEIGHT * (1 - value / top)).toFixed(1);
  const shapes = unbrokenRuns(points).flatMap((run) => {
    // The step of no length draws a lone sample as a dot.
    const line = `M${run.map((point) => `${x(point)} ${y(point)}`).join("L")}h0`;
    return [
      svg("path", { class: "area", d: `${line}V${HEIGHT}H${x(run[0])}z` }),
      svg("path", { class: "line", d: line }),
    ];
  });
  const summary = text.overview.peak(format.number(peak.value) + unit, format.time(peak.at));
  const picture = svg(
    "svg",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": `${label}: ${summary}`,
    },
    svg("path", {
      class: "grid",
      d: [0, HEIGHT / 2, HEIGHT].map((level) => `M0 ${level}H${WIDTH}`).join(""),
    }),
    ...shapes,
  );
  const axis = (/** @type {string} */ className, /** @type {string[]} */ labels) =>
    h("div", { className, ariaHidden: "true" }, ...labels.map((each) => h("span", "", each)));
  return h(
    "div",
    "chart",
    axis("values", [format.number(top), "0"]),
    picture,
    axis("times", [format.ago(start), text.overview.now]),
    h("p", { className: "hint", ariaHidden: "true" }, summary),
  );
}
