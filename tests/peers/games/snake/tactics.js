// How bots and scripted players choose their way: a port of core/games/src/snake/tactics.rs.
import { clamp, length, wrap } from "../common.js";
import { STRETCH_REACH } from "./bodies.js";
import { GRAINS_BY_SIZE, SIDE, Size, grainsOf, lineOf, pelletX, pelletY } from "./pellets.js";
import { FIELD_RADIUS, MOVE, TURN, towards, turned } from "./snake.js";

export const MOUTH = 9;
const LOOK = 220;
const FOOD_LOOK = 110;
const TURNS = [0, 0.45, -0.45, 0.95, -0.95, 1.6, -1.6, 2.6, -2.6];
const LEGS = 6;
const LEG_TICKS = 8;
const FORESEEN_STEPS = 5;
const FORESEEN_STEP_TICKS = 12;
const GAZE_TICKS = 26;
const RIGHT_OF_WAY_TICKS = 14;
const CUT_OFF_LEAD = 85;
const HUNTING_LENGTH = 50;
const MAX_HAZARDS = 4096;

/** The discs that would kill the snake being planned for: x, y, radius and the tick from which it is there. */
const hazards = new Float32Array(4 * MAX_HAZARDS);
let hazardsEnd = 0;

/** The input that `own` should hold from `reaction` ticks on, given that it holds `heldWay` until then. */
export function plan(arena, own, { heldWay, hunts, isCareless, reaction }, dice) {
  const rival = lookRound(arena, own);
  const halfway = turned(own.heading, heldWay, reaction / 2);
  const distance = MOVE * reaction * (own.isDashing ? 2 : 1);
  const start = {
    x: own.xs[0] + Math.cos(halfway) * distance,
    y: own.ys[0] + Math.sin(halfway) * distance,
    heading: turned(own.heading, heldWay, reaction),
    radius: own.radius,
    tick: reaction,
  };
  const isBold = own.length >= HUNTING_LENGTH;
  const chase = rival && hunts && isBold ? cutOff(start, rival) : null;
  const wish = chase ?? forage(start, arena.pellets, isBold) ?? wander(start, dice);
  const wishedTurn = wrap(wish.heading - start.heading);
  if (isCareless || danger(start, wishedTurn, wish.boost) === 0)
    return { way: towards(wish.heading), boost: wish.boost };

  let safest = 0;
  let leastCost = Infinity;
  for (const turn of TURNS) {
    const cost = danger(start, turn, false) - Math.cos(turn - wishedTurn);
    if (cost >= leastCost) continue;
    safest = turn;
    leastCost = cost;
  }
  return { way: towards(start.heading + safest), boost: false };
}

/** Fills `hazards`, and returns the snake with the nearest head. */
function lookRound({ bodies, snakes }, own) {
  let rival = null;
  let nearest = Infinity;
  hazardsEnd = 0;
  const count = bodies.search(own.xs[0], own.ys[0], LOOK);
  for (let index = 0; index < count; index++) {
    const stretch = bodies.found[index];
    const other = snakes[bodies.seats[stretch]];
    if (other === own || !other) continue;
    addHazard(bodies.xs[stretch], bodies.ys[stretch], other.radius + STRETCH_REACH * 0.75, 0);
    if (bodies.firstPoints[stretch] > 0) continue;
    foresee(other);
    const distance = length(other.xs[0] - own.xs[0], other.ys[0] - own.ys[0]);
    if (distance >= nearest) continue;
    rival = other;
    nearest = distance;
  }
  return rival;
}

function addHazard(x, y, radius, fromTick) {
  if (hazardsEnd === hazards.length) return;
  hazards[hazardsEnd++] = x;
  hazards[hazardsEnd++] = y;
  hazards[hazardsEnd++] = radius;
  hazards[hazardsEnd++] = fromTick;
}

/** Adds the way ahead of another snake to the hazards. */
function foresee(other) {
  const gaze = turned(other.heading, other.plannedWay, GAZE_TICKS);
  const wayX = Math.cos(other.heading);
  const wayY = Math.sin(other.heading);
  const bendX = Math.cos(gaze) - wayX;
  const bendY = Math.sin(gaze) - wayY;
  const stride = MOVE * FORESEEN_STEP_TICKS * (other.isDashing ? 2 : 1);
  let x = other.xs[0];
  let y = other.ys[0];
  for (let step = 1; step <= FORESEEN_STEPS; step++) {
    const share = step / FORESEEN_STEPS;
    const dx = wayX + bendX * Math.min(share * 2 - 0.3, 1);
    const dy = wayY + bendY * Math.min(share * 2 - 0.3, 1);
    const scale = stride / length(dx, dy);
    x += dx * scale;
    y += dy * scale;
    addHazard(x, y, other.radius + 12 + 14 * share, step * FORESEEN_STEP_TICKS);
  }
}

/** 0 for a clear course; more, the sooner and deeper it meets something. */
function danger(start, turn, isDashing) {
  const stride = MOVE * LEG_TICKS * (isDashing ? 2 : 1);
  let { x, y, heading } = start;
  let sum = 0;
  for (let leg = 0; leg < LEGS; leg++) {
    const bend = clamp(turn, -TURN * LEG_TICKS, TURN * LEG_TICKS);
    x += Math.cos(heading + bend / 2) * stride;
    y += Math.sin(heading + bend / 2) * stride;
    heading += bend;
    turn -= bend;
    const yieldsUntil = start.tick + (leg + 1) * LEG_TICKS + RIGHT_OF_WAY_TICKS;
    let depth = Math.max(0, length(x, y) - (FIELD_RADIUS - 50));
    for (let at = 0; at < hazardsEnd; at += 4) {
      const squared = (hazards[at] - x) ** 2 + (hazards[at + 1] - y) ** 2;
      const reach = hazards[at + 2] + start.radius + 4;
      if (squared < reach * reach && hazards[at + 3] < yieldsUntil)
        depth = Math.max(depth, reach - Math.sqrt(squared));
    }
    sum += depth * (LEGS - leg) * 0.2;
  }
  return sum;
}

/** Races across the nose of a rival that is alongside. */
function cutOff(start, rival) {
  const lead = MOVE * start.tick + CUT_OFF_LEAD;
  const dx = rival.xs[0] + Math.cos(rival.heading) * lead - start.x;
  const dy = rival.ys[0] + Math.sin(rival.heading) * lead - start.y;
  if (length(dx, dy) >= 1.4 * CUT_OFF_LEAD) return null;
  const heading = Math.atan2(dy, dx);
  const isInReach = Math.cos(heading - start.heading) > 0 && Math.cos(rival.heading - start.heading) > -0.3;
  return isInReach ? { heading, boost: true } : null;
}

/** Heads for the pellet that is worth most for the trouble, and dashes for remains. */
function forage({ x, y, heading }, pellets, isBold) {
  const wayX = Math.cos(heading);
  const wayY = Math.sin(heading);
  let best = null;
  for (let row = lineOf(y - FOOD_LOOK); row <= lineOf(y + FOOD_LOOK); row++) {
    for (let column = lineOf(x - FOOD_LOOK); column <= lineOf(x + FOOD_LOOK); column++) {
      for (const pellet of pellets.patches[row * SIDE + column]) {
        const dx = pelletX(pellet, column) - x;
        const dy = pelletY(pellet, row) - y;
        const distance = length(dx, dy);
        // Going for one inside the turning circle ends in an orbit.
        if (distance <= MOUTH || distance ** 2 <= ((2 * MOVE) / TURN) * Math.abs(wayX * dy - wayY * dx))
          continue;
        const worth = grainsOf(pellet) / (25 + 1.8 * distance - 0.8 * (wayX * dx + wayY * dy));
        if (!best || worth > best.worth) best = { dx, dy, worth, grains: grainsOf(pellet) };
      }
    }
  }
  return (
    best && {
      heading: Math.atan2(best.dy, best.dx),
      boost: isBold && best.grains === GRAINS_BY_SIZE[Size.REMAINS],
    }
  );
}

function wander({ x, y, heading }, dice) {
  const whim = dice.inDisc(0.4);
  const pull = 0.3 / FIELD_RADIUS;
  return {
    heading: Math.atan2(Math.sin(heading) + whim.y - y * pull, Math.cos(heading) + whim.x - x * pull),
    boost: false,
  };
}
