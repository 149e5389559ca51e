// A scripted player: a port of core/games/src/snake/script.rs.
import { BEAT_TICKS, HANDS_OFF, ease, wrap } from "../common.js";
import { Dice } from "../dice.js";
import { Steer, towards, turned } from "./snake.js";
import { plan } from "./tactics.js";

const REACTION_TICKS = [10, 18];
const LAPSE = 0.08;
const FICKLENESS = 0.05;
const POINTER_SPEED = 0.6;
const POINTER_TREMOR = 0.03;
const KEY_SLACK = 0.15;

export class SnakeScript {
  hunts = false;
  actsAt = 0;
  intent = HANDS_OFF;
  acted = HANDS_OFF;
  pointer = { x: 0, y: 0 };

  constructor(seat, usesKeys, seed) {
    this.seat = seat;
    this.usesKeys = usesKeys;
    this.dice = new Dice(seed);
  }

  play(arena, tick) {
    if (!arena.isInPlay(this.seat)) return HANDS_OFF;
    const own = arena.snakes[this.seat];
    const { dice } = this;
    if (tick >= this.actsAt) {
      const reaction = Math.floor(dice.between(...REACTION_TICKS));
      this.acted = this.intent;
      this.actsAt = tick + reaction;
      if (dice.chance(FICKLENESS)) this.hunts = !this.hunts;
      const temper = { heldWay: this.acted.way, hunts: this.hunts, isCareless: dice.chance(LAPSE), reaction };
      this.intent = plan(arena, own, temper, dice);
    }
    // A plan is always a point of the compass, which the snake would reach given time.
    const goal = turned(own.heading, this.acted.way, Infinity);
    if (tick % BEAT_TICKS === 0) {
      const aim = { x: Math.cos(goal), y: Math.sin(goal) };
      this.pointer = ease(this.pointer, aim, POINTER_SPEED, dice.inDisc(POINTER_TREMOR));
    }
    const turn = wrap(goal - own.heading);
    const key = turn >= KEY_SLACK ? Steer.RIGHT : turn <= -KEY_SLACK ? Steer.LEFT : Steer.STRAIGHT;
    return {
      way: this.usesKeys ? key : towards(Math.atan2(this.pointer.y, this.pointer.x)),
      boost: this.acted.boost,
    };
  }
}
