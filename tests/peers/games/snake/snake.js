// One snake: a port of creature.rs, body.rs and steer.rs in core/games/src/snake.
import { COMPASS_POINTS, TAU, clamp, compassPoint, wrap } from "../common.js";

export const FIELD_RADIUS = 5000;
export const MOVE = 2;
export const TURN = 0.06;
export const START_LENGTH = 16;
export const MAX_RADIUS = 10;
/** Length is counted in grains, of which a tick of dash costs one. */
export const GRAINS = 20;
/** A bot makes a plan this often, and follows it from the next. */
export const PLAN_TICKS = 16;
const MAX_POINTS = 800;
const THINNEST = 4;
const THICKER_AT_GRAINS = [356, 633, 1125, 2000, 3557, 6325];
const START_SIGHT = 280;
const SIGHT_GAIN = 160;
const FURTHEST_SIGHTED_LENGTH = 1600;

/** The values of an input's `way`. The points of the compass follow these. */
export const Steer = Object.freeze({ STRAIGHT: 0, LEFT: 1, RIGHT: 2, FIRST_POINT: 3 });

export const towards = (angle) => Steer.FIRST_POINT + compassPoint(angle);

/** A heading after holding `way` for some ticks. */
export function turned(heading, way, ticks) {
  const most = TURN * ticks;
  if (way < Steer.FIRST_POINT) return heading + (way === Steer.LEFT ? -most : way === Steer.RIGHT ? most : 0);
  return heading + clamp(wrap(((way - Steer.FIRST_POINT) * TAU) / COMPASS_POINTS - heading), -most, most);
}

export class Snake {
  life = 0;
  isBot = false;
  isAlive = true;
  isDashing = false;
  hunts = false;
  kills = 0;
  /** Ticks for which it is still too new to die on a body, or to kill. */
  hatching = 0;
  /** Ticks of dash that it has not shed a pellet for. */
  unshed = 0;
  grains = 0;
  radius = THINNEST;
  /** The input that it follows, and the one that it will follow next. */
  way = 0;
  boost = false;
  plannedWay = 0;
  plannedBoost = false;
  /** From head to tail; `count` of them are in use. */
  xs = new Float32Array(MAX_POINTS);
  ys = new Float32Array(MAX_POINTS);

  constructor(seat, heading, length) {
    this.seat = seat;
    this.heading = heading;
    this.count = Math.min(length, MAX_POINTS);
    this.grow(length * GRAINS);
  }

  get length() {
    return Math.floor(this.grains / GRAINS);
  }

  /** Half the diagonal of its player's screen. */
  get sight() {
    return (
      START_SIGHT +
      SIGHT_GAIN * Math.log10(clamp(this.length, START_LENGTH, FURTHEST_SIGHTED_LENGTH) / START_LENGTH)
    );
  }

  grow(grains) {
    this.grains += grains;
    this.radius = THINNEST;
    for (const step of THICKER_AT_GRAINS) if (this.grains >= step) this.radius++;
  }

  intend({ way, boost }) {
    this.plannedWay = way;
    this.plannedBoost = boost;
  }

  actsOn(tick) {
    return !this.isBot || tick % PLAN_TICKS === this.seat % PLAN_TICKS;
  }

  crawl(tick) {
    if (this.actsOn(tick)) {
      this.way = this.plannedWay;
      this.boost = this.plannedBoost;
    }
    if (this.hatching > 0) this.hatching--;
    this.heading = wrap(turned(this.heading, this.way, 1));
    this.isDashing = this.boost && this.grains > START_LENGTH * GRAINS;
    if (this.isDashing) this.grow(-1);
    const dx = MOVE * Math.cos(this.heading);
    const dy = MOVE * Math.sin(this.heading);
    for (let moves = this.isDashing ? 2 : 1; moves > 0; moves--) {
      this.count = Math.min(this.count + 1, this.length, MAX_POINTS);
      advance(this.xs, this.count - 1, dx);
      advance(this.ys, this.count - 1, dy);
    }
  }
}

/** One axis of a move, in one pass: a new head, every point one place back, and smoothing by the weights 3 4 2 4 3. */
function advance(points, last, stride) {
  let a = points[0] + stride;
  let b = points[0];
  let c = points[1];
  let d = points[2];
  points[0] = a;
  points[1] = (a + c) / 2;
  for (let index = 2; index < last - 1; index++) {
    const e = points[index + 1];
    points[index] = (3 * (a + e) + 4 * (b + d) + 2 * c) * (1 / 16);
    a = b;
    b = c;
    c = d;
    d = e;
  }
  points[last - 1] = (b + d) / 2;
  points[last] = d;
}
