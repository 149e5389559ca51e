// Runs Warpback and Colyseus side by side, and prints the table. Start it with `run`.
import { writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { drawChart } from "./harness/chart.js";
import { pinSelf } from "./harness/processes.js";
import { makeRows } from "./harness/rows.js";
import { SCENARIOS } from "./harness/scenarios.js";
import { SIDE_NAMES, formatReport } from "./harness/table.js";
import manifest from "./package.json" with { type: "json" };

const DOCS_CHART = fileURLToPath(new URL("../../docs/performance.svg", import.meta.url));
const DEFAULTS = { rounds: 5, seconds: 6, "warm-up": 4 };
const HELP = `Runs Warpback and Colyseus side by side, and prints a table in Markdown. The scenarios with loss
need root, to make a link between two network namespaces. The others run on loopback.

Usage: tests/peers/run [OPTIONS]

  --only NAME,…   Scenarios, or their first words: ${Object.keys(SCENARIOS).join(", ")}
  --rounds N      Rounds on each side; ${DEFAULTS.rounds} by default
  --seconds S     Measured time in a round; ${DEFAULTS.seconds} by default
  --warm-up S     Play before that, once all have joined; ${DEFAULTS["warm-up"]} by default
  --clients N     In place of each scenario's own number, for a quick trial
  --chart FILE    Where to draw the chart. A run with none of the options above draws docs/performance.svg
  --json          Print one JSON object, with every round, instead of the table

WARPBACK_BIN and FLOOR_BIN name programs to use instead of building them.`;

function readOptions() {
  const shaping = ["only", "rounds", "seconds", "warm-up", "clients"];
  const valued = Object.fromEntries([...shaping, "chart"].map((name) => [name, { type: "string" }]));
  const { values } = parseArgs({
    options: { ...valued, json: { type: "boolean" }, help: { type: "boolean", short: "h" } },
  });
  const whole = (name, most) => {
    if (values[name] === undefined) return DEFAULTS[name];
    const value = Number(values[name]);
    if (Number.isInteger(value) && value >= 1 && value <= most) return value;
    throw new Error(`--${name} must be a whole number from 1 to ${most}, not "${values[name]}"`);
  };
  return {
    names:
      values.only === undefined
        ? Object.keys(SCENARIOS)
        : [...new Set(values.only.split(",").flatMap(scenariosNamed))],
    options: {
      rounds: whole("rounds", 50),
      seconds: whole("seconds", 60),
      warmUpSeconds: whole("warm-up", 60),
      clients: whole("clients", 1000),
    },
    // A trial must not replace the chart in the docs.
    chart: values.chart ?? (shaping.some((name) => name in values) ? null : DOCS_CHART),
    json: values.json,
    help: values.help,
  };
}

function scenariosNamed(word) {
  const names = Object.keys(SCENARIOS).filter((name) => name === word || name.startsWith(`${word}-`));
  if (names.length === 0)
    throw new Error(`there is no scenario "${word}": choose from ${Object.keys(SCENARIOS).join(", ")}`);
  return names;
}

async function main() {
  const { names, options, chart, json, help } = readOptions();
  if (help) return console.log(HELP);
  pinSelf();
  const results = {};
  for (const name of names) {
    results[name] = await SCENARIOS[name](options, (side, rounds) => {
      console.error(
        `${name}, ${SIDE_NAMES[side]}, round ${rounds.length}: ${rounds.at(-1).faults.join("; ") || "done"}`,
      );
    });
  }
  const machine = {
    cpu: cpus()[0].model,
    node: process.versions.node,
    colyseus: manifest.dependencies["@colyseus/core"],
  };
  const report = { machine, options, results, rows: makeRows(results) };
  console.log(json ? JSON.stringify(report) : formatReport(report));
  if (chart) writeFileSync(chart, drawChart(report.rows));
}

try {
  await main();
} catch (error) {
  console.error(`error: ${error.message}`);
  // Ends the children too.
  process.exit(1);
}
