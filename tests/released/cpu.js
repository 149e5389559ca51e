// Runs the released relay and today's at the same time, on the same core, each under its own `warpback load`. A shared
// machine's speed drifts by more than the budget from one minute to the next, and in this way both meet the same drift.

import { setTimeout as sleep } from "node:timers/promises";
import { TICK_HZ } from "../peers/games/common.js";
import { missedRate, wrongCount } from "../peers/harness/faults.js";
import { startCpuMeter } from "../peers/harness/meters.js";
import { Child, cores, pinSelf } from "../peers/harness/processes.js";
import { WARPBACK, startRelay } from "../peers/harness/servers.js";
import { summarise } from "../peers/harness/statistics.js";

/** Today's relay may cost this many times what the release does. */
const BUDGET = 1.1;
const CLIENTS = { sumo: 400, snake: 200 };
const ROUNDS = 5;
const WARM_UP_SECONDS = 6;
/** This spans two of each room's checkpoints. */
const SECONDS = 20;
/** The load plays on for this long, so that the meters stop while all its clients are still there. */
const SPARE_SECONDS = 1;

/** Returns the relay's CPU time in microseconds per client-second. */
async function measure(binary, game) {
  const clients = CLIENTS[game];
  const { child: relay, url } = await startRelay(binary);
  const seconds = WARM_UP_SECONDS + SECONDS + SPARE_SECONDS;
  const flags = ["--clients", clients, "--seconds", seconds, "--verify", 4, "--json"];
  const load = new Child(cores.load, binary, ["load", url, game, ...flags.map(String)]);
  const printed = load.firstLine(seconds);
  await sleep(WARM_UP_SECONDS * 1000);
  const meter = startCpuMeter(relay.pid);
  await sleep(SECONDS * 1000);
  const share = meter();
  const report = JSON.parse(await printed);
  await Promise.all([relay.stop(), load.stop()]);

  const faults = [
    ...wrongCount("connected", report.connected - report.dropped, clients),
    ...wrongCount("desyncs", report.desyncs, 0),
    ...missedRate("ticks", report.tick_hz, TICK_HZ),
  ];
  if (faults.length > 0) throw new Error(`${binary} had ${faults.join(", and ")} in ${game}`);
  return (share * 1e6) / clients;
}

function describe(values, digits) {
  const { median, min, max } = summarise(values);
  return `${median.toFixed(digits)} (${min.toFixed(digits)}–${max.toFixed(digits)})`;
}

pinSelf();
const games = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(CLIENTS);
console.log("| Game | Clients | The release, µs per client-second | Today | Ratio | Result |");
console.log("|---|---|---|---|---|---|");
for (const game of games) {
  const [released, today, ratios] = [[], [], []];
  for (let round = 0; round < ROUNDS; round++) {
    const costs = await Promise.all([measure(process.env.RELEASED_BIN, game), measure(WARPBACK, game)]);
    released.push(costs[0]);
    today.push(costs[1]);
    ratios.push(costs[1] / costs[0]);
  }
  const isMet = summarise(ratios).median <= BUDGET;
  const cells = [describe(released, 0), describe(today, 0), describe(ratios, 3), isMet ? "met" : "missed"];
  console.log(`| ${[game, CLIENTS[game], ...cells].join(" | ")} |`);
  if (!isMet) process.exitCode = 1;
}
