// Draws the rows that have a target against Colyseus as an SVG bar chart.
// Its colours are mid-tones on no background, so that it reads on light and dark pages alike.
import { SIDE_NAMES, formatNumber, formatRatio } from "./table.js";

const WIDTH = 820;
const BARS_LEFT = 310;
/** Colyseus's bar is always this long, and ours is in proportion. */
const FULL_BAR = 400;
const BAR_HEIGHT = 14;
const ROW_HEIGHT = 42;
const HEADING_HEIGHT = 28;
const LEGEND_HEIGHT = 30;
const INK = "#767d86";
const COLOURS = { warpback: "#2f81f7", colyseus: "#9aa0a8", target: "#d9730d" };

const text = (x, y, content, attributes = "") => `<text x="${x}" y="${y}"${attributes}>${content}</text>`;
const box = (x, y, width, colour) =>
  `<rect x="${x}" y="${y}" width="${width}" height="${BAR_HEIGHT}" fill="${colour}"/>`;
const targetMark = (x, y) =>
  `<path d="M${x} ${y - 2}v${BAR_HEIGHT + 4}" stroke="${COLOURS.target}" stroke-width="2"/>`;

function legend() {
  return [
    box(BARS_LEFT, 4, BAR_HEIGHT, COLOURS.warpback),
    text(BARS_LEFT + 20, 16, SIDE_NAMES.warpback),
    box(BARS_LEFT + 105, 4, BAR_HEIGHT, COLOURS.colyseus),
    text(BARS_LEFT + 125, 16, SIDE_NAMES.colyseus),
    targetMark(BARS_LEFT + 210, 4),
    text(BARS_LEFT + 218, 16, "target"),
    text(BARS_LEFT + FULL_BAR, 16, "shorter is better", ' text-anchor="end"'),
  ];
}

function bars({ title, warpback, other, ratio, target, hasFaults }, top) {
  const scale = FULL_BAR / Math.max(1, ratio);
  const [ours, theirs, goal] = [ratio, 1, target.ratio].map((share) => Math.round(share * scale));
  const ourLabel = `${formatNumber(warpback.median)} (${formatRatio(ratio)})${hasFaults ? ", with faults" : ""}`;
  return [
    text(BARS_LEFT - 10, top + 20, title, ' text-anchor="end"'),
    box(BARS_LEFT, top, ours, COLOURS.warpback),
    box(BARS_LEFT, top + BAR_HEIGHT + 2, theirs, COLOURS.colyseus),
    targetMark(BARS_LEFT + goal, top),
    text(
      BARS_LEFT + Math.max(ours, goal) + 6,
      top + 12,
      ourLabel,
      ` fill="${COLOURS.warpback}" font-weight="bold"`,
    ),
    text(BARS_LEFT + theirs + 6, top + BAR_HEIGHT + 14, formatNumber(other.median)),
  ];
}

export function drawChart(rows) {
  const charted = rows.filter((row) => row.target && row.against === "colyseus");
  const shapes = legend();
  let top = LEGEND_HEIGHT;
  for (const [heading, group] of Map.groupBy(charted, (row) => `${row.measure}, ${row.unit}`)) {
    shapes.push(
      text(BARS_LEFT, top + 18, heading[0].toUpperCase() + heading.slice(1), ' font-weight="bold"'),
    );
    top += HEADING_HEIGHT;
    for (const row of group) {
      shapes.push(...bars(row, top));
      top += ROW_HEIGHT;
    }
  }
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${top}" viewBox="0 0 ${WIDTH} ${top}" role="img"`,
    `  font-family="system-ui, sans-serif" font-size="13" fill="${INK}">`,
    "<title>Warpback's server CPU and bytes beside Colyseus's</title>",
    ...shapes,
    "</svg>\n",
  ].join("\n");
}
