// A relay of its own and scripted players on it, at the two ends of a link.

import { Child, cores } from "../peers/harness/processes.js";
import { WARPBACK, startRelay } from "../peers/harness/servers.js";

/** Returns the relay's process, and a promise of the load's report. */
export async function startLoad(link, game, { clients, verify = clients, sockets, seconds, predicts }) {
  const { child: relay, url } = await startRelay(WARPBACK, link?.relay);
  const flags = Object.entries({ clients, verify, sockets, seconds }).flatMap(([flag, value]) => [
    `--${flag}`,
    `${value}`,
  ]);
  const args = ["load", url, game, "--json", ...flags, ...(predicts ? ["--predict"] : [])];
  const load = new Child(cores.load, WARPBACK, args, { inside: link?.page.inside });
  const report = load.firstLine(seconds).then(async (line) => {
    await Promise.all([relay.stop(), load.stop()]);
    const found = JSON.parse(line);
    if (found.connected - found.dropped < clients || found.desyncs > 0)
      throw new Error(`the load failed: ${line}`);
    return found;
  });
  return { relay, report };
}

export const playLoad = async (...details) => (await startLoad(...details)).report;

/** Plays snake, and returns how many `deaths` there were, and how many were `unfair`. */
export async function countDeaths(link, { players, sockets, seconds }) {
  const { child: relay, url } = await startRelay(WARPBACK, link.relay);
  const args = [`${url.replace(/^http/, "ws")}ws`, players, sockets, seconds].map(String);
  const crowd = new Child(cores.load, process.env.SNAKE_DEATHS_BIN, args, { inside: link.page.inside });
  const line = await crowd.firstLine(seconds);
  await Promise.all([relay.stop(), crowd.stop()]);
  return JSON.parse(line);
}
