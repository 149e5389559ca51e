// A relay of its own and `warpback load` on it, at the two ends of a link.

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
