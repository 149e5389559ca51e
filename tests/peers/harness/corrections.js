// How far first guesses are from what the server decides, with 8 scripted players in a room of sumo.
// Each side gives the 99th percentile for a player's `own` ball and for the `others`.
import { BEAT_HZ, TICK_HZ } from "../games/common.js";
import { SEATS } from "../games/sumo/ring.js";
import { missedRate } from "./faults.js";
import { Child, cores } from "./processes.js";
import { WARPBACK, startColyseus } from "./servers.js";

/** Colyseus has no stepped time, so this many rooms share out the play. */
const ROOMS = 10;

/** `seconds` of play in each room, on each side. */
export async function simulateWarpback(rttMs, { seconds }) {
  const flags = [
    "--players",
    SEATS,
    "--rtt",
    rttMs,
    "--jitter",
    0,
    "--seconds",
    Math.ceil(ROOMS * seconds),
    "--json",
  ];
  const sim = new Child(cores.server, WARPBACK, ["sim", "sumo", ...flags.map(String)]);
  const report = JSON.parse(await sim.firstLine());
  return {
    own: report.drift_p99,
    others: report.others_error_p99,
    downBytes: report.down_bytes_per_client_s,
    faults: [],
  };
}

/** With an input for every tick, which is both Colyseus's default and its most exact. */
export async function playColyseus(rttMs, { warmUpSeconds, seconds }) {
  const server = await startColyseus({ inputHz: TICK_HZ, rttMs });
  const pages = await Child.node(cores.load, "load/predicting.js");
  const plan = { url: server.url, clients: ROOMS * SEATS, warmUpSeconds, seconds };
  const figures = await pages.ask("play", plan, warmUpSeconds + seconds);
  await Promise.all([server.child.stop(), pages.stop()]);
  const faults = [
    ...missedRate("messages down", figures.downHz, BEAT_HZ),
    ...missedRate("messages up", figures.upHz, TICK_HZ),
  ];
  return { ...figures, faults };
}
