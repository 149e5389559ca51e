// A port of core/games/src/sumo/ball.rs and core/src/api/stick.rs. With no bots, all balls are of one size and mass.
import { COMPASS_POINTS, TAU, compassPoint, length } from "../common.js";

export const RADIUS = 50;
export const FRICTION = 0.1;
export const PUSH = 0.48;
export const TURBO_SPEED = 15;
export const TURBO_RESTART = 60;
const TOP_SPEED = 10;
const TURBO_PUSH = 0.7;
const CREDIT_TICKS = 240;
const TURBO_FULL = 180;
const TURBO_DRAIN = 3;
const DEAD_ZONE = 0.2;
const FULL_TILT_FROM = 0.6;

export const Phase = Object.freeze({ DROPPING: 0, PLAYING: 1, FALLING: 2, OUT: 3 });

/** The tilt for each byte: at rest, then each direction at full strength, then each at half. */
const TILTS = Array.from({ length: 256 }, (_, way) => {
  const angle = ((way - 1) * TAU) / COMPASS_POINTS;
  const strength = way === 0 ? 0 : way <= COMPASS_POINTS ? 1 : 0.5;
  return { x: Math.cos(angle) * strength, y: Math.sin(angle) * strength, strength };
});

/** The byte nearest to a tilt. */
export function stick({ x, y }) {
  const strength = length(x, y);
  if (strength < DEAD_ZONE) return 0;
  return 1 + compassPoint(Math.atan2(y, x)) + (strength < FULL_TILT_FROM ? COMPASS_POINTS : 0);
}

export class Ball {
  constructor({ x, y }, life, tick) {
    this.x = x;
    this.y = y;
    this.vx = 0;
    this.vy = 0;
    this.life = life;
    this.phase = Phase.DROPPING;
    /** The tick at which the phase began. The score is the time since it landed. */
    this.since = tick;
    this.knockOuts = 0;
    this.lastTouchedBy = null;
    this.creditLeft = 0;
    this.turbo = TURBO_FULL;
    this.isWinded = false;
    /** The input that its player holds. */
    this.way = 0;
    this.boost = false;
  }

  get isPlaying() {
    return this.phase === Phase.PLAYING;
  }

  gapTo(other) {
    return length(other.x - this.x, other.y - this.y) - 2 * RADIUS;
  }

  /** Counts one more tick on the platform. */
  survive() {
    if (this.creditLeft > 0 && --this.creditLeft === 0) this.lastTouchedBy = null;
  }

  roll() {
    const tilt = TILTS[this.way];
    const isBoosting = this.spendTurbo();
    const speed = length(this.vx, this.vy);
    const coasting = Math.max(0, speed - FRICTION);
    const isAimless = tilt.strength === 0;
    // Turbo alone carries on straight ahead.
    const ahead = speed > 0 ? (coasting + (isBoosting && isAimless ? TURBO_PUSH : 0)) / speed : 0;
    const push = isBoosting && !isAimless ? TURBO_PUSH / tilt.strength : PUSH;
    const vx = this.vx * ahead + tilt.x * push;
    const vy = this.vy * ahead + tilt.y * push;
    const limit = Math.min(1, Math.max(isBoosting ? TURBO_SPEED : TOP_SPEED, coasting) / length(vx, vy));
    this.vx = vx * limit;
    this.vy = vy * limit;
    this.x += this.vx;
    this.y += this.vy;
  }

  spendTurbo() {
    const isBoosting = this.boost && !this.isWinded && this.turbo >= TURBO_DRAIN;
    if (isBoosting) {
      this.turbo -= TURBO_DRAIN;
      this.isWinded = this.turbo < TURBO_DRAIN;
    } else {
      this.turbo = Math.min(this.turbo + 1, TURBO_FULL);
      this.isWinded &&= this.turbo < TURBO_RESTART;
    }
    return isBoosting;
  }

  /** Parts two overlapping balls and bounces them elastically. */
  collide(other) {
    const dx = other.x - this.x;
    const dy = other.y - this.y;
    if (dx * dx + dy * dy >= 4 * RADIUS * RADIUS) return;
    const distance = length(dx, dy);
    const nx = distance > 0 ? dx / distance : 1;
    const ny = distance > 0 ? dy / distance : 0;
    const overlap = RADIUS - distance / 2;
    const closing = Math.max(0, (this.vx - other.vx) * nx + (this.vy - other.vy) * ny);
    this.shove(-nx, -ny, overlap, closing, other);
    other.shove(nx, ny, overlap, closing, this);
  }

  shove(nx, ny, distance, speed, by) {
    this.x += nx * distance;
    this.y += ny * distance;
    this.vx += nx * speed;
    this.vy += ny * speed;
    this.lastTouchedBy = by;
    this.creditLeft = CREDIT_TICKS;
  }
}
