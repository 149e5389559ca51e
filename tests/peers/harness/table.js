// The results as Markdown.
import { summarise } from "./statistics.js";

export const SIDE_NAMES = {
  warpback: "Warpback",
  colyseus: "Colyseus",
  floor: "our floor",
  tenth: "ours with a tenth",
};

export function formatNumber(value) {
  const digits = value >= 100 ? 0 : value >= 1 ? 1 : 2;
  return value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

export const formatRatio = (ratio) => (ratio < 0.5 ? `1/${(1 / ratio).toFixed(1)}` : ratio.toFixed(2));

function formatSummary({ median, min, max }) {
  const [least, most] = [min, max].map(formatNumber);
  return formatNumber(median) + (least === most ? "" : ` (${least}–${most})`);
}

function markdown(header, lines) {
  return [header, header.map(() => "---"), ...lines].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function mainTable(rows) {
  const lines = rows.map((row, index) => [
    row.scenario === rows[index - 1]?.scenario ? "" : row.title,
    `${row.measure}, ${row.unit}`,
    formatSummary(row.warpback),
    row.other
      ? (row.against === "colyseus" ? "" : `${SIDE_NAMES[row.against]}: `) + formatSummary(row.other)
      : "",
    row.other ? formatRatio(row.ratio) : "",
    row.target?.text ?? "",
    [row.target && (row.isMet ? "met" : "**missed**"), row.hasFaults && "see faults"]
      .filter(Boolean)
      .join("; "),
  ]);
  return markdown(["Scenario", "Measure", "Warpback", "Colyseus", "Ratio", "Target", "Result"], lines);
}

/** What shows that each side did the same job. */
function conditionsTable(sides) {
  const columns = {
    "Ticks/s": ["tickHz", formatNumber],
    "Messages/s down": ["downHz", formatNumber],
    "Messages/s up": ["upHz", formatNumber],
    "Payload up, B/s": ["upBytes", formatNumber],
    "Server's core": ["serverShare", percent],
    "Load's core": ["loadShare", percent],
    "Time in play": ["shareInPlay", percent],
  };
  const lines = sides
    .filter(({ rounds }) => "serverShare" in rounds[0])
    .map(({ scenario, side, rounds }) => [
      scenario,
      SIDE_NAMES[side],
      ...Object.values(columns).map(([figure, format]) =>
        figure in rounds[0] ? format(summarise(rounds.map((round) => round[figure])).median) : "",
      ),
    ]);
  return lines.length > 0 && markdown(["Scenario", "Side", ...Object.keys(columns)], lines);
}

function percent(share) {
  return `${Math.round(share * 100)}%`;
}

function faultList(sides) {
  const lines = sides.flatMap(({ scenario, side, rounds }) =>
    rounds.flatMap(({ faults }, index) =>
      faults.length > 0
        ? [`- ${scenario}, ${SIDE_NAMES[side]}, round ${index + 1}: ${faults.join("; ")}`]
        : [],
    ),
  );
  return lines.length > 0
    ? ["Faults, in rounds that still count above:", "", ...lines].join("\n")
    : "Every round kept its rates.";
}

export function formatReport({ machine, options, results, rows }) {
  const sides = Object.entries(results).flatMap(([scenario, { rounds }]) =>
    Object.keys(rounds).map((side) => ({ scenario, side, rounds: rounds[side] })),
  );
  const method =
    `Medians (least–most) of ${options.rounds} × ${options.seconds} s, each after ${options.warmUpSeconds} s of warm-up; ` +
    `capacity, corrections and loss run once. ${machine.cpu}, Node ${machine.node}, Colyseus ${machine.colyseus}.`;
  return [mainTable(rows), method, conditionsTable(sides), faultList(sides)].filter(Boolean).join("\n\n");
}
