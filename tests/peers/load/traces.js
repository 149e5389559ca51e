// Records what scripted players press, so that every server can be sent the very same inputs.
// A trace has one number for each tick: the input's way, and its boost in the ninth bit.
import { TICK_HZ, usesKeys } from "../games/common.js";
import { Dice } from "../games/dice.js";
import { Arena } from "../games/snake/arena.js";
import { SnakeScript } from "../games/snake/script.js";
import { Ball, Phase } from "../games/sumo/ball.js";
import { SumoScript } from "../games/sumo/script.js";

/** Longer than a round. A trace that runs out starts again. */
const TRACE_TICKS = 30 * TICK_HZ;
const LURE_RADIUS = 60;
/** A sparring script sees its ball this many times further out than it is, and so turns back early. */
const MAGNIFICATION = 3;

const pack = ({ way, boost }) => way | (boost ? 256 : 0);

export function inputAt(trace, tick) {
  const packed = trace[tick % trace.length];
  return { way: packed & 255, boost: packed > 255 };
}

export function recordTraces(game, clients, controls) {
  const Script = game === "sumo" ? SumoScript : SnakeScript;
  const scripts = Array.from({ length: clients }, (_, number) => {
    return new Script(game === "sumo" ? 0 : number, usesKeys(controls, number), number);
  });
  return game === "sumo" ? scripts.map(recordSparring) : recordArena(scripts);
}

/**
 * A replayed trace cannot see the edge, so one from a real fight would soon roll off. Here the script charges a
 * lure that stays close to where it began: its hands work as hard, and its ball stays on until it is knocked off.
 */
function recordSparring(script, number) {
  const dice = new Dice(-1 - number);
  const [own, seen, lure] = [0, 1, 2].map(() => new Ball({ x: 0, y: 0 }, 0, -Infinity));
  own.phase = lure.phase = Phase.PLAYING;
  const ring = { tick: 0, balls: [seen, lure] };
  return Uint16Array.from({ length: TRACE_TICKS }, (_, tick) => {
    if (tick % TICK_HZ === 0) Object.assign(lure, dice.inDisc(LURE_RADIUS));
    Object.assign(seen, own, { x: own.x * MAGNIFICATION, y: own.y * MAGNIFICATION });
    Object.assign(own, script.play(ring, tick));
    own.roll();
    return pack(own);
  });
}

function recordArena(scripts) {
  const arena = new Arena(0);
  const traces = scripts.map(() => new Uint16Array(TRACE_TICKS));
  scripts.forEach(({ seat }) => arena.join(seat));
  for (let tick = 0; tick < TRACE_TICKS; tick++) {
    for (const script of scripts) {
      const input = script.play(arena, tick);
      traces[script.seat][tick] = pack(input);
      arena.again(script.seat);
      arena.hold(script.seat, input);
    }
    arena.step();
  }
  return traces;
}
