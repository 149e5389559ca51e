// Measures play over links that lose real packets, and prints tables in Markdown. Start it with `run`.

import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { startCpuMeter } from "../peers/harness/meters.js";
import { WARPBACK } from "../peers/harness/servers.js";
import { WARM_UP_SECONDS, measurePages } from "./browser.js";
import { startLink } from "./link.js";
import { countDeaths, playLoad, startLoad } from "./load.js";

const LINKS = { "1%": { loss: 1 }, "3%": { loss: 3 }, "3% in bursts of 60 ms": { loss: 3, burst: 60 } };
/** The links on which prediction is compared, each with the sockets that its players keep. */
const PREDICTED = [
  ["170 ms, clean", { rtt: 170 }, 1],
  ["100 ms, 3% loss, one socket", { loss: 3 }, 1],
  ["100 ms, 3% loss, two sockets", { loss: 3 }, 2],
];
const PLAYERS = 8;
const SNAKES = 50;
const COSTED_CLIENTS = 96;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seconds: { type: "string", default: "180" } },
});
const seconds = Number(values.seconds);
if (!(Number.isInteger(seconds) && seconds >= 10 && seconds <= 600))
  throw new Error(`--seconds must be a whole number from 10 to 600, not "${values.seconds}"`);

function printTable(heads, rows) {
  const lines = [heads, heads.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  console.log(`${lines.join("\n")}\n`);
}

async function onLink(conditions, work) {
  const link = await startLink(conditions, seconds + WARM_UP_SECONDS);
  return work(link).finally(link.stop);
}

/** Runs `work` on each of the links at the same time, and returns a row for each. */
function onEachLink(work) {
  const row = async ([title, conditions]) => [
    title,
    ...(await onLink(conditions, (link) => work(link, conditions))),
  ];
  return Promise.all(Object.entries(LINKS).map(row));
}

const cell = (gaps, lateMs) => `${gaps.toFixed(1)}; ${lateMs.toFixed(0)}`;
const cellOf = (report) => cell(report.gaps_per_minute, report.late_p99_ms);

function simulate({ loss, burst = 0 }, sockets) {
  const settings = { rtt: 100, jitter: 10, loss, burst, sockets, seconds: 600 };
  const flags = Object.entries(settings).flatMap(([flag, value]) => [`--${flag}`, `${value}`]);
  return JSON.parse(execFileSync(WARPBACK, ["sim", "sumo", "--json", ...flags], { encoding: "utf8" }));
}

const PARTS = {
  /** Each cell is the gaps in a minute, and the 99th percentile of lateness in ms. */
  async gaps() {
    const counts = [1, 2, 3, 4];
    const simulated = Object.values(LINKS).map((link) =>
      [1, 2].map((sockets) => cellOf(simulate(link, sockets))),
    );
    const rows = await onEachLink((link) =>
      Promise.all(
        counts.map((sockets) =>
          playLoad(link, "sumo", { clients: 2 * PLAYERS, sockets, seconds }).then(cellOf),
        ),
      ),
    );
    const heads = ["Loss each way", "One socket", "Two", "Three", "Four", "One, simulated", "Two, simulated"];
    printTable(
      heads,
      rows.map((row, index) => [...row, ...simulated[index]]),
    );
  },

  async prediction() {
    const row = async ([title, conditions, sockets]) => {
      const play = (link, game, clients) =>
        playLoad(link, game, { clients, sockets, seconds, predicts: true });
      const [sumo, voxel] = await onLink(conditions, (link) =>
        Promise.all([play(link, "sumo", 3 * PLAYERS), play(link, "voxel", PLAYERS)]),
      );
      return [title, sumo.drift_p99.toFixed(1), sumo.others_error_p99.toFixed(1), sumo.warps, voxel.warps];
    };
    printTable(
      ["Link", "Sumo's drift", "Others' error", "Sumo's warps", "Voxel's warps"],
      await Promise.all(PREDICTED.map(row)),
    );
  },

  async deaths() {
    const row = async ([title, conditions, sockets]) => {
      const count = (link) => countDeaths(link, { players: SNAKES, sockets, seconds });
      const { deaths, unfair } = await onLink(conditions, count);
      return [title, `${unfair} of ${deaths}`];
    };
    printTable(["Link", "Snake's unfair deaths"], await Promise.all(PREDICTED.map(row)));
  },

  /** The links take turns, because more pages than one link's would overload two cores, and so see stalls of their own. */
  async browser() {
    const rows = [];
    for (const [title, conditions] of Object.entries(LINKS)) {
      const [one, free] = await onLink(conditions, (link) => measurePages(link, seconds / 2));
      rows.push([
        title,
        ...[one, free].map((it) => cell(it.gapsPerMinute, it.lateP99Ms)),
        free.sockets.join(", "),
      ]);
    }
    printTable(
      ["Loss each way", "Kept to one socket", "As the page decides", "Its sockets at the end"],
      rows,
    );
  },

  /** The relays run at the same time on one core, so that a drift in the machine's speed reaches all alike. */
  async cost() {
    const measured = seconds / 6;
    async function costOf(link, sockets) {
      const plan = { clients: COSTED_CLIENTS, verify: 4, sockets, seconds: Math.ceil(measured) + 12 };
      const { relay, report } = await startLoad(link, "sumo", plan);
      await sleep(10_000);
      const meter = startCpuMeter(relay.pid);
      await sleep(measured * 1000);
      const microseconds = (meter() * 1e6) / COSTED_CLIENTS;
      return { microseconds, ...(await report) };
    }
    const lossy = (conditions, sockets) => onLink(conditions, (link) => costOf(link, sockets));
    const rows = [];
    for (const [title, measure] of [
      ["3% loss, two sockets", () => [lossy({}, 1), lossy({ loss: 3 }, 2)]],
      ["3% in bursts, four sockets", () => [lossy({}, 1), lossy({ loss: 3, burst: 60 }, 4)]],
      ["Loopback, two sockets", () => [costOf(null, 1), costOf(null, 2)]],
    ]) {
      const [clean, bonded] = await Promise.all(measure());
      const ratio = (figure) => (bonded[figure] / clean[figure]).toFixed(2);
      const costs = [clean, bonded].map((it) => it.microseconds.toFixed(0));
      rows.push([title, ...costs, ratio("microseconds"), ratio("down_bytes_per_client_s")]);
    }
    printTable(
      ["Client", "Clean, µs per client-second", "This client", "Ratio", "Ratio of payload down"],
      rows,
    );
  },
};

for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS)) {
  if (!Object.hasOwn(PARTS, name))
    throw new Error(`there is no part "${name}": choose from ${Object.keys(PARTS).join(", ")}`);
  await PARTS[name]();
}
