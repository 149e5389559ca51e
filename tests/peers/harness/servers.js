// Starts each side's server on loopback, alone on its core. Each gives `{ child, url }`.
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

export async function startRelay(binary = WARPBACK) {
  const data = mkdtempSync(join(scratch, "data-"));
  const child = new Child(cores.server, binary, ["serve", "--listen", `${HOST}:0`, "--data", data, "--json"]);
  return { child, url: JSON.parse(await child.firstLine()).url };
}

export async function startFloor(messageBytes) {
  const child = new Child(cores.server, FLOOR, [`${HOST}:0`, String(messageBytes)]);
  return { child, url: (await child.firstLine()).match(/http:\/\/[\d.:]+/)[0] };
}

export async function startColyseus(settings) {
  const child = await Child.node(cores.server, "colyseus/server.js");
  return { child, url: await child.ask("listen", settings) };
}

/** One of the relay's metrics for a game. */
export async function relayMetric(url, name, game) {
  // The relay ends a kept connection after 10 s, and Node, unlike a browser, does not try again.
  const metrics = await (await fetch(new URL("metrics", url), { headers: { connection: "close" } })).text();
  return Number(metrics.match(new RegExp(`^warpback_${name}\\{game="${game}"\\} (\\S+)`, "m"))?.[1] ?? 0);
}
