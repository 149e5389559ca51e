// A scripted player: a port of core/games/src/sumo/script.rs and tactics.rs.
import { BEAT_TICKS, HANDS_OFF, ease, length, unit } from "../common.js";
import { Dice } from "../dice.js";
import { FRICTION, PUSH, TURBO_RESTART, TURBO_SPEED, stick } from "./ball.js";
import { PLATFORM_RADIUS } from "./ring.js";

const DECISION_TICKS = [8, 18];
const FICKLENESS = 0.12;
const CAUTION = 150;
const THUMB_SPEED = 0.55;
const THUMB_TREMOR = 0.08;
const NEWCOMER_TICKS = 150;
const CROWN_LURE = 200;
const EIGHTH_TURN = Math.PI / 4;

export class SumoScript {
  targetSeat = -1;
  decidesAt = 0;
  goal = { x: 0, y: 0 };
  thumb = { x: 0, y: 0 };
  boost = false;

  constructor(seat, usesKeys, seed) {
    this.seat = seat;
    this.usesKeys = usesKeys;
    this.dice = new Dice(seed);
  }

  /** The input for `tick`, which is counted on the player's own clock. */
  play(ring, tick) {
    const own = ring.balls[this.seat];
    if (!own.isPlaying) return HANDS_OFF;
    if (tick >= this.decidesAt) {
      this.decidesAt = tick + Math.floor(this.dice.between(...DECISION_TICKS));
      if (!ring.balls[this.targetSeat]?.isPlaying || this.dice.chance(FICKLENESS))
        this.chooseTarget(ring, own);
      const { direction, boost } = plan(own, ring.balls[this.targetSeat]);
      this.goal = direction;
      this.boost = boost && (this.boost || own.turbo >= TURBO_RESTART);
    }
    if (this.usesKeys) {
      const angle = Math.round(Math.atan2(this.goal.y, this.goal.x) / EIGHTH_TURN) * EIGHTH_TURN;
      this.thumb = { x: Math.cos(angle), y: Math.sin(angle) };
    } else if (tick % BEAT_TICKS === 0) {
      this.thumb = ease(this.thumb, this.goal, THUMB_SPEED, this.dice.inDisc(THUMB_TREMOR));
    }
    return { way: stick(this.thumb), boost: this.boost };
  }

  /** Someone near, by preference the leader or a ball close to the edge, and never a newcomer. */
  chooseTarget(ring, own) {
    const leaderSince = Math.min(...ring.balls.filter((ball) => ball.isPlaying).map((ball) => ball.since));
    let leastCost = Infinity;
    this.targetSeat = -1;
    for (const [seat, ball] of ring.balls.entries()) {
      if (ball === own || !ball.isPlaying || ring.tick - ball.since < NEWCOMER_TICKS) continue;
      const lure = (ball.since === leaderSince ? CROWN_LURE : 0) + 0.4 * length(ball.x, ball.y);
      const cost = own.gapTo(ball) - lure + this.dice.between(0, 500);
      if (cost < leastCost) [leastCost, this.targetSeat] = [cost, seat];
    }
  }
}

/** Charges `target`, unless that would mean stopping too near the edge. */
function plan(own, target) {
  const braking = length(own.vx, own.vy) / (2 * (PUSH + FRICTION));
  const [restX, restY] = [own.x + own.vx * braking, own.y + own.vy * braking];
  if (length(restX, restY) > PLATFORM_RADIUS - CAUTION) {
    return { direction: unit(-restX, -restY), boost: length(restX, restY) > PLATFORM_RADIUS };
  }
  if (!target?.isPlaying) {
    const round = unit(-own.y, own.x);
    return {
      direction: unit(round.x * 4 - own.x * 0.004 - own.vx, round.y * 4 - own.y * 0.004 - own.vy),
      boost: false,
    };
  }
  const gap = own.gapTo(target);
  const lead = Math.min(gap / TURBO_SPEED, 20);
  const line = unit(target.x + target.vx * lead - own.x, target.y + target.vy * lead - own.y);
  const heading = unit(own.vx, own.vy);
  const isLinedUp = heading.x * line.x + heading.y * line.y > 0.85;
  const drivesOutwards = line.x * target.x + line.y * target.y > 0;
  return {
    direction: unit(line.x * TURBO_SPEED - own.vx, line.y * TURBO_SPEED - own.vy),
    boost: isLinedUp && drivesOutwards && gap < 320,
  };
}
