// One side's turn in one round: a fresh server, a fresh crowd, a warm-up, and the measurement.
import { setTimeout as sleep } from "node:timers/promises";
import { BEAT_HZ, TICK_HZ } from "../games/common.js";
import { SEATS as SNAKE_SEATS } from "../games/snake/arena.js";
import { SEATS as SUMO_SEATS } from "../games/sumo/ring.js";
import { missedRate, wrongCount } from "./faults.js";
import { residentKib, startCpuMeter, startWireMeter } from "./meters.js";
import { Child, cores } from "./processes.js";
import { relayMetric, startColyseus, startFloor, startRelay } from "./servers.js";

export const roomsFor = (game, clients) => Math.ceil(clients / (game === "sumo" ? SUMO_SEATS : SNAKE_SEATS));

/**
 * `side` is "warpback", "colyseus" or "floor". With `atDefaults` inputs are read at every tick and each side sends
 * them in its own way; without, both send one message in every beat. The floor sends messages of `floorBytes`.
 */
export async function measureRound(
  side,
  { game, traces, atDefaults, floorBytes },
  { warmUpSeconds, seconds },
) {
  const inputHz = atDefaults ? TICK_HZ : BEAT_HZ;
  const actHz = side === "colyseus" ? inputHz : BEAT_HZ;
  const start = {
    warpback: startRelay,
    colyseus: () => startColyseus({ inputHz }),
    floor: () => startFloor(floorBytes),
  };
  const server = await start[side]();
  const load = await Child.node(cores.load, "load/main.js");
  const idleKib = residentKib(server.child.pid);
  const { url } = server;
  await load.ask("join", {
    side,
    url,
    game,
    traces,
    inputHz,
    actHz,
    isFloor: side === "floor",
    sendsEveryBeat: !atDefaults,
  });
  await sleep(warmUpSeconds * 1000);

  const clients = traces.length;
  const { closeReason, connected, rooms, actsPerSecond, ...figures } = await watch(
    side,
    server,
    load,
    clients,
    seconds,
  );
  const memoryKib = (residentKib(server.child.pid) - idleKib) / clients;
  const roomCount = side === "warpback" ? await relayMetric(url, "rooms", game) : rooms;
  await Promise.all([server.child.stop(), load.stop()]);
  if (connected <= 0)
    throw new Error(`${side} closed every connection (${closeReason})\n${server.child.errors}`.trim());

  const sendsOnChange = side === "warpback" && atDefaults;
  const faults = [
    ...wrongCount("connected", connected, clients),
    ...(side === "floor" ? [] : wrongCount("rooms", roomCount, roomsFor(game, clients))),
    ...(side === "floor" ? [] : missedRate("ticks", figures.tickHz, TICK_HZ)),
    ...missedRate("messages down", figures.downHz, BEAT_HZ),
    ...(sendsOnChange
      ? missedRate("beats of input", actsPerSecond, actHz)
      : missedRate("messages up", figures.upHz, actHz)),
  ];
  return { ...figures, memoryKib, faults };
}

/** Rates are for one client. */
async function watch(side, server, load, clients, seconds) {
  const count = () =>
    Promise.all([load.ask("count"), side === "colyseus" ? server.child.ask("count") : null]);
  // Listing the sockets takes the load's core for a moment, so it is kept outside the other meters' time.
  const wireRate = startWireMeter(new URL(server.url).port);
  await sleep(200);
  const [loadBefore, roomsBefore] = await count();
  const cpuMeters = [server.child.pid, load.pid].map(startCpuMeter);
  await sleep(seconds * 1000);
  const [serverShare, loadShare] = cpuMeters.map((read) => read());
  const [loadAfter, roomsAfter] = await count();

  const rate = (name) =>
    (loadAfter[name] - loadBefore[name]) / (loadAfter.seconds - loadBefore.seconds) / clients;
  const roomsGain = (name) => roomsAfter[name] - roomsBefore[name];
  return {
    cpuMicroseconds: (serverShare * 1e6) / clients,
    serverShare,
    loadShare,
    downBytes: rate("downBytes"),
    wireDownBytes: wireRate() / clients,
    upBytes: rate("upBytes"),
    downHz: rate("downMessages"),
    upHz: rate("upMessages"),
    actsPerSecond: rate("acts"),
    tickHz: roomsAfter ? roomsGain("ticksPerRoom") / roomsGain("seconds") : rate("ticks"),
    ...(roomsAfter && {
      rooms: roomsAfter.rooms,
      shareInPlay: roomsGain("seatsInPlay") / roomsGain("seats"),
    }),
    connected: loadAfter.open,
    closeReason: loadAfter.closeReason,
  };
}
