// Both sides' sumo at the same time, over one link that loses real packets.
import { startLink } from "../../lossy/link.js";
import { playLoad } from "../../lossy/load.js";
import { BEAT_HZ } from "../games/common.js";
import { missedRate } from "./faults.js";
import { Child, cores } from "./processes.js";
import { startColyseus } from "./servers.js";

const CLIENTS = 24;

/** Ours have two sockets, which is what a page settles on. */
async function playWarpback(link, seconds) {
  const report = await playLoad(link, "sumo", { clients: CLIENTS, sockets: 2, seconds });
  return { gapsPerMinute: report.gaps_per_minute, lateP99Ms: report.late_p99_ms, faults: [] };
}

async function playColyseus(link, seconds) {
  const server = await startColyseus({ inputHz: BEAT_HZ }, link.relay);
  const players = await Child.node(cores.load, "load/punctual.js", link.page.inside);
  const figures = await players.ask("play", { url: server.url, clients: CLIENTS, seconds }, seconds);
  await Promise.all([server.child.stop(), players.stop()]);
  return { ...figures, faults: missedRate("messages down", figures.downHz, BEAT_HZ) };
}

export async function measureLoss(conditions, seconds) {
  const link = await startLink(conditions, seconds);
  const sides = [playWarpback(link, seconds), playColyseus(link, seconds)];
  return Promise.all(sides).finally(link.stop);
}
