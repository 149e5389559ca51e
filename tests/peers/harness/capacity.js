// The relay alone under `warpback load`, which can play far more clients on one core than Node can.
import { setTimeout as sleep } from "node:timers/promises";
import { TICK_HZ } from "../games/common.js";
import { missedRate, wrongCount } from "./faults.js";
import { residentKib, startCpuMeter } from "./meters.js";
import { Child, cores } from "./processes.js";
import { roomsFor } from "./round.js";
import { WARPBACK, relayMetric, startRelay } from "./servers.js";

const VERIFYING_CLIENTS = 20;
const POLL_MS = 200;
/** The load plays on for this long, so that the meters stop while all its clients are still there. */
const SPARE_SECONDS = 2;

export async function measureCapacity(game, clients, { seconds }) {
  const { child: relay, url } = await startRelay();
  const idleKib = residentKib(relay.pid);
  const loadSeconds = Math.ceil(seconds) + SPARE_SECONDS;
  const flags = ["--clients", clients, "--seconds", loadSeconds, "--verify", VERIFYING_CLIENTS, "--json"];
  const load = new Child(cores.load, WARPBACK, ["load", url, game, ...flags.map(String)]);
  const printed = load.firstLine(loadSeconds);
  let isOver = false;
  const stopWaiting = () => (isOver = true);
  printed.then(stopWaiting, stopWaiting);
  while (!isOver && (await relayMetric(url, "clients", game)) < clients) await sleep(POLL_MS);

  const relayShare = startCpuMeter(relay.pid);
  const loadShare = isOver ? () => NaN : startCpuMeter(load.pid);
  await sleep(seconds * 1000);
  const shares = { serverShare: relayShare(), loadShare: isOver ? NaN : loadShare() };
  const memoryKib = (residentKib(relay.pid) - idleKib) / clients;
  const rooms = await relayMetric(url, "rooms", game);
  const report = JSON.parse(await printed);
  await Promise.all([relay.stop(), load.stop()]);

  const faults = [
    ...wrongCount("connected", report.connected - report.dropped, clients),
    ...wrongCount("rooms", rooms, roomsFor(game, clients)),
    ...wrongCount("desyncs", report.desyncs, 0),
    ...missedRate("ticks", report.tick_hz, TICK_HZ),
  ];
  const cpuMicroseconds = (shares.serverShare * 1e6) / clients;
  return {
    ...shares,
    cpuMicroseconds,
    tickHz: report.tick_hz,
    downBytes: report.down_bytes_per_client_s,
    memoryKib,
    faults,
  };
}
