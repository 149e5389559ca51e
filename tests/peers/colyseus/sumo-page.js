// A scripted player behind Colyseus's own prediction, which measures its first guesses as core/src/client/drift.rs does.
import { Client, Predict } from "@colyseus/sdk";
import { TICK_HZ, length } from "../games/common.js";
import { Phase } from "../games/sumo/ball.js";
import { Ring } from "../games/sumo/ring.js";
import { SumoScript } from "../games/sumo/script.js";
import { readBall } from "./sumo-state.js";

/** As in `warpback sim`. */
const AGAIN_TICKS = TICK_HZ;

const placeOf = ({ x, y, life, phase }) =>
  phase === Phase.PLAYING || phase === Phase.FALLING ? { x, y, life } : null;

export class SumoPage {
  ring = new Ring(0);
  /** By input's number, where each ball was first predicted to be after it. */
  guesses = new Map();

  /** `onError(isOwn, distance)` is told of each guess that the server's state settles. */
  static async join(url, usesKeys, seed, onError) {
    const room = await new Client(url).joinOrCreate("sumo");
    room.reconnection.enabled = false;
    const [seat] = await Promise.all([
      new Promise((resolve) => room.onMessage("seat", resolve)),
      new Promise((resolve) => room.onStateChange.once(resolve)),
    ]);
    return new SumoPage(room, new SumoScript(seat, usesKeys, seed), onError);
  }

  constructor(room, script, onError) {
    this.room = room;
    this.script = script;
    this.onError = onError;
    this.input = room.input();
    this.predict = Predict.get(room);
    this.adopt();
    this.predict.sim({
      input: this.input,
      world: { ring: this.ring },
      adopt: () => this.adopt(),
      step: (context, _, input) => this.step(context, input),
    });
    room.onStateChange(() => this.settle());
  }

  frame(now) {
    const { input, ring, script } = this;
    for (let due = this.predict.tick(now); due > 0; due--) {
      const tick = input.sentCount * input.subSteps;
      Object.assign(input.data, script.play(ring, tick), { again: tick % AGAIN_TICKS === 0 });
      input.send();
    }
  }

  adopt() {
    const { tick, balls } = this.room.state;
    this.ring.tick = tick;
    balls.forEach((state, seat) => readBall(state, this.ring.balls[seat], tick));
  }

  /** Everyone else keeps to their last known input. */
  step({ tick: inputNumber, subSteps, isReplay }, input) {
    this.ring.hold(this.script.seat, input);
    for (let tick = 0; tick < subSteps; tick++) this.ring.step();
    if (!isReplay) this.guesses.set(inputNumber, this.ring.balls.map(placeOf));
  }

  /** A patch shows the tick in which the server took the input that it acknowledges, so one tick in three is judged. */
  settle() {
    const { tick, balls } = this.room.state;
    const acknowledged = this.input.lastProcessed;
    this.guesses.get(acknowledged)?.forEach((guess, seat) => {
      const truth = placeOf(readBall(balls[seat], {}, tick));
      if (guess && guess.life === truth?.life)
        this.onError(seat === this.script.seat, length(guess.x - truth.x, guess.y - truth.y));
    });
    for (const inputNumber of this.guesses.keys())
      if (inputNumber <= acknowledged) this.guesses.delete(inputNumber);
  }
}
