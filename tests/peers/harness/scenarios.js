// What is measured. A scenario gives, for each side, the figures of each round.
import { recordTraces } from "../load/traces.js";
import { measureCapacity } from "./capacity.js";
import { playColyseus, simulateWarpback } from "./corrections.js";
import { measureLoss } from "./loss.js";
import { measureRound } from "./round.js";

/** Colyseus takes three times the messages at its defaults, and 800 clients of those would not fit on a core. */
const CLIENTS_AT_DEFAULTS = 240;
/** A 99th percentile needs a longer look than a rate does. */
const CORRECTION_TIME_FACTOR = 5;

const sideBySide = (usual) => async (options, onRound) => {
  const { game, controls, atDefaults = false, hasFloor = false } = usual;
  const clients = options.clients ?? usual.clients;
  const traces = recordTraces(game, clients, controls);
  const rounds = { warpback: [], colyseus: [], ...(hasFloor && { floor: [] }) };
  for (let round = 0; round < options.rounds; round++) {
    // The order turns round, so that a machine that drifts favours nobody.
    for (const side of round % 2 === 0 ? Object.keys(rounds) : Object.keys(rounds).reverse()) {
      const ours = rounds.warpback.at(-1);
      const floorBytes = ours && Math.round(ours.downBytes / ours.downHz);
      rounds[side].push(await measureRound(side, { game, traces, atDefaults, floorBytes }, options));
      onRound(side, rounds[side]);
    }
  }
  return { clients, rounds };
};

const capacity = (game, usualClients) => async (options, onRound) => {
  const clients = options.clients ?? usualClients;
  const rounds = {};
  for (const [side, count] of Object.entries({ warpback: clients, tenth: Math.ceil(clients / 10) })) {
    rounds[side] = [await measureCapacity(game, count, options)];
    onRound(side, rounds[side]);
  }
  return { clients, rounds };
};

const corrections = (rttMs) => async (options, onRound) => {
  const times = { ...options, seconds: options.seconds * CORRECTION_TIME_FACTOR };
  const rounds = {
    warpback: [await simulateWarpback(rttMs, times)],
    colyseus: [await playColyseus(rttMs, times)],
  };
  onRound("colyseus", rounds.colyseus);
  return { rttMs, rounds };
};

/** At 1% loss, two sockets have a gap only every few minutes. */
const LOSS_TIME_FACTOR = 10;

const loss = (link) => async (options, onRound) => {
  const [warpback, colyseus] = await measureLoss(link, options.seconds * LOSS_TIME_FACTOR);
  onRound("colyseus", [colyseus]);
  return { ...link, rounds: { warpback: [warpback], colyseus: [colyseus] } };
};

export const SCENARIOS = {
  "sumo-equal": sideBySide({ game: "sumo", clients: 800, controls: "mixed", hasFloor: true }),
  "sumo-sticks": sideBySide({
    game: "sumo",
    clients: CLIENTS_AT_DEFAULTS,
    controls: "sticks",
    atDefaults: true,
  }),
  "sumo-keys": sideBySide({ game: "sumo", clients: CLIENTS_AT_DEFAULTS, controls: "keys", atDefaults: true }),
  snake: sideBySide({ game: "snake", clients: 200, controls: "mixed" }),
  "capacity-sumo": capacity("sumo", 3000),
  "capacity-snake": capacity("snake", 1000),
  "corrections-100": corrections(100),
  "corrections-200": corrections(200),
  "loss-1": loss({ loss: 1 }),
  "loss-3": loss({ loss: 3 }),
  "loss-bursts": loss({ loss: 3, burst: 60 }),
};
