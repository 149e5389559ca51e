// Where new snakes go: a port of core/games/src/snake/spawn.rs, for a crowd too large to be placed near friends.
import { TAU, length } from "../common.js";
import { STRETCH } from "./bodies.js";
import { FIELD_RADIUS, MOVE, Snake, TURN } from "./snake.js";

const INLAND = FIELD_RADIUS - 400;
const CLEARANCE = 170;
const OPEN_WAY = 50;
const TRIES = 20;
const TURNS_FROM_INWARDS = [0, 0.7, -0.7, 1.4, -1.4];
const HATCHING_TICKS = 180;
const HUNTER_SHARE = 0.35;

/** A new snake, or null if no safe spot was found this time. */
export function hatch(arena, seat, isBot, snakeLength) {
  const { dice, living } = arena;
  const start = findStart(arena, isBot);
  if (!start) return null;
  const snake = new Snake(seat, start.heading, snakeLength);
  layBody(snake, start, dice);
  // A grown body must not fall across someone's path.
  for (let point = 2 * STRETCH; point < snake.count; point += 2 * STRETCH) {
    const isClose = (other) =>
      length(other.xs[0] - snake.xs[point], other.ys[0] - snake.ys[point]) < CLEARANCE / 2;
    if (living.some(isClose)) return null;
  }
  snake.isBot = isBot;
  snake.hunts = dice.chance(HUNTER_SHARE);
  snake.hatching = isBot ? 0 : HATCHING_TICKS;
  return snake;
}

function findStart({ bodies, dice }, isBot) {
  for (let attempt = 0; attempt < TRIES; attempt++) {
    const { x, y } = dice.inDisc(INLAND);
    if (!bodies.isClear(x, y, isBot ? CLEARANCE / 2 : CLEARANCE)) continue;
    if (isBot) return { x, y, heading: dice.between(0, TAU) };
    const isOpen = (heading) =>
      [CLEARANCE, 1.5 * CLEARANCE, 2 * CLEARANCE].every((ahead) =>
        bodies.isClear(x + Math.cos(heading) * ahead, y + Math.sin(heading) * ahead, OPEN_WAY),
      );
    const heading = TURNS_FROM_INWARDS.map((turn) => Math.atan2(-y, -x) + turn).find(isOpen);
    if (heading !== undefined) return { x, y, heading };
  }
  return null;
}

function layBody(snake, { x, y, heading }, dice) {
  let back = heading + Math.PI;
  let bend = 0;
  for (let point = 0; point < snake.count; point++) {
    snake.xs[point] = x;
    snake.ys[point] = y;
    const dx = Math.cos(back) * MOVE;
    const dy = Math.sin(back) * MOVE;
    x += dx;
    y += dy;
    bend = bend * 0.98 + dice.between(-0.003, 0.003);
    back += length(x, y) > INLAND && dx * x + dy * y > 0 ? TURN / 3 : bend;
  }
}
