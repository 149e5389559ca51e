// Starts each side's server, alone on its core. Each gives `{ child, url }`.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { HOST } from "./child.js";
import { Child, cores } from "./processes.js";

const built = (name) => fileURLToPath(new URL(`../../../target/release/${name}`, import.meta.url));

export const WARPBACK = process.env.WARPBACK_BIN || built("warpback");
const FLOOR = process.env.FLOOR_BIN || built("floor");

const scratch = mkdtempSync(join(tmpdir(), "warpback-peers-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** Where a server runs, unless it is at one end of a lossy link. */
const LOOPBACK = { host: HOST, inside: [] };

export async function startRelay(binary = WARPBACK, { host, inside } = LOOPBACK) {
  const data = mkdtempSync(join(scratch, "data-"));
  const child = new Child(
    cores.server,
    binary,
    ["serve", "--listen", `${host}:0`, "--data", data, "--json"],
    { inside },
  );
  return { child, url: JSON.parse(await child.firstLine()).url };
}

export async function startFloor(messageBytes) {
  const child = new Child(cores.server, FLOOR, [`${HOST}:0`, String(messageBytes)]);
  return { child, url: (await child.firstLine()).match(/http:\/\/[\d.:]+/)[0] };
}

export async function startColyseus(settings, { host, inside } = LOOPBACK) {
  const child = await Child.node(cores.server, "colyseus/server.js", inside);
  return { child, url: await child.ask("listen", { ...settings, host }) };
}

/** One of the relay's metrics for a game. */
export async function relayMetric(url, name, game) {
  // The relay ends a kept connection after 10 s, and Node, unlike a browser, does not try again.
  const metrics = await (await fetch(new URL("metrics", url), { headers: { connection: "close" } })).text();
  return Number(metrics.match(new RegExp(`^warpback_${name}\\{game="${game}"\\} (\\S+)`, "m"))?.[1] ?? 0);
}
