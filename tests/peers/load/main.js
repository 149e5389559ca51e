// The load on every server, as a child of the benchmark: a crowd that replays traces and counts what it is sent.
import { setTimeout as sleep } from "node:timers/promises";
import { TICK_HZ } from "../games/common.js";
import { answerParent } from "../harness/child.js";
import { ColyseusPlayer } from "./colyseus.js";
import { Pacer } from "./pacer.js";
import { totals } from "./socket.js";
import { inputAt } from "./traces.js";
import { WarpbackPlayer } from "./warpback.js";

/** Nobody here can see a fall, so each presses "again" this often, as in `warpback load`. */
const AGAIN_TICKS = 2 * TICK_HZ;
const JOINING_AT_ONCE = 4;
/** Spreads the joins, and so the rooms' beats, as a crowd's are. */
const JOIN_GAP_MS = 7;

const players = [];
let pacer;

async function addPlayer(plan, number) {
  const player = await (plan.side === "colyseus" ? ColyseusPlayer : WarpbackPlayer).join(plan, number);
  const ticksPerAct = TICK_HZ / plan.actHz;
  const inputsPerAct = plan.inputHz / plan.actHz;
  players.push(player);
  pacer.add((acts, now) => {
    const tick = acts * ticksPerAct;
    const inputs = [];
    for (let index = 0; index < inputsPerAct; index++)
      inputs.push(inputAt(plan.traces[number], tick + index));
    player.play(inputs, tick % AGAIN_TICKS === 0, now);
  });
}

answerParent({
  /** A player acts `actHz` times a second, and reads its trace `inputHz` times. */
  async join(plan) {
    pacer = new Pacer(plan.actHz);
    let next = 0;
    const joinInTurn = async () => {
      while (next < plan.traces.length) await Promise.all([addPlayer(plan, next++), sleep(JOIN_GAP_MS)]);
    };
    // The first goes alone, so that the rest find its room.
    await addPlayer(plan, next++);
    await Promise.all(Array.from({ length: JOINING_AT_ONCE }, joinInTurn));
  },

  count: () => ({
    ...totals,
    seconds: performance.now() / 1000,
    acts: pacer.calls,
    ticks: players.reduce((sum, player) => sum + (player.tick ?? 0), 0),
  }),
});
