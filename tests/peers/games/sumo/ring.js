// A port of core/games/src/sumo/mod.rs, for a room that is full of people.
import { length, unit } from "../common.js";
import { Dice } from "../dice.js";
import { Ball, Phase } from "./ball.js";

export const SEATS = 8;
export const PLATFORM_RADIUS = 800;
const DROP_TICKS = 45;
const HOVER_TICKS = 15;
const FALL_TICKS = 45;
const FALL_TIP = 3;
const FALL_DRAG = 0.96;
const SPAWN_RADIUS = 480;
const SPAWN_TRIES = 12;

export class Ring {
  tick = 0;

  constructor(seed) {
    this.dice = new Dice(seed);
    /** One for each seat. An empty seat's is out. */
    this.balls = Array.from({ length: SEATS }, () => new Ball({ x: 0, y: 0 }, 0, 0));
    this.balls.forEach((ball) => this.enter(ball, Phase.OUT));
  }

  isInPlay(seat) {
    return this.balls[seat].isPlaying;
  }

  join(seat) {
    this.balls[seat] = new Ball(this.clearestSpot(), this.balls[seat].life + 1, this.tick);
  }

  leave(seat) {
    this.enter(this.balls[seat], Phase.OUT);
  }

  again(seat) {
    if (this.balls[seat].phase === Phase.OUT) this.join(seat);
  }

  hold(seat, { way, boost }) {
    this.balls[seat].way = way;
    this.balls[seat].boost = boost;
  }

  step() {
    const { balls } = this;
    this.tick++;
    for (const ball of balls) if (ball.isPlaying) ball.roll();
    for (let second = 1; second < balls.length; second++) {
      if (!balls[second].isPlaying) continue;
      for (let first = 0; first < second; first++)
        if (balls[first].isPlaying) balls[first].collide(balls[second]);
    }
    for (const ball of balls) this.age(ball);
  }

  age(ball) {
    const ticks = this.tick - ball.since;
    if (ball.isPlaying) {
      if (length(ball.x, ball.y) > PLATFORM_RADIUS) this.fall(ball);
      else ball.survive();
    } else if (ball.phase === Phase.DROPPING) {
      if (ticks >= DROP_TICKS) this.land(ball);
    } else if (ball.phase === Phase.FALLING && ticks > FALL_TICKS) {
      this.enter(ball, Phase.OUT);
    } else if (ball.phase === Phase.FALLING) {
      ball.x += ball.vx *= FALL_DRAG;
      ball.y += ball.vy *= FALL_DRAG;
    }
  }

  enter(ball, phase) {
    ball.phase = phase;
    ball.since = this.tick;
  }

  land(ball) {
    if (this.balls.some((other) => other.isPlaying && ball.gapTo(other) < 0)) {
      Object.assign(ball, this.clearestSpot());
      ball.since += HOVER_TICKS;
    } else {
      this.enter(ball, Phase.PLAYING);
    }
  }

  fall(ball) {
    const outwards = unit(ball.x, ball.y);
    ball.vx += outwards.x * FALL_TIP;
    ball.vy += outwards.y * FALL_TIP;
    this.enter(ball, Phase.FALLING);
    if (ball.lastTouchedBy) ball.lastTouchedBy.knockOuts++;
  }

  clearestSpot() {
    const present = this.balls.filter((ball) => ball.isPlaying || ball.phase === Phase.DROPPING);
    const clearance = (spot) => Math.min(Number.MAX_VALUE, ...present.map((ball) => ball.gapTo(spot)));
    const spots = Array.from({ length: SPAWN_TRIES }, () => this.dice.inDisc(SPAWN_RADIUS));
    return spots.reduce((best, spot) => (clearance(spot) > clearance(best) ? spot : best));
  }
}
