// What both games share. An input is `{ way, boost }` in both: a byte that steers, and turbo or dash.

export const TICK_HZ = 60;
/** Both servers send once in this many ticks. */
export const BEAT_TICKS = 3;
export const BEAT_HZ = TICK_HZ / BEAT_TICKS;
export const TAU = 2 * Math.PI;
/** The directions that an input can name. */
export const COMPASS_POINTS = 120;
export const HANDS_OFF = Object.freeze({ way: 0, boost: false });

/** Several times quicker than Math.hypot. */
export const length = (x, y) => Math.sqrt(x * x + y * y);

export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/** The same angle, from -π to π. */
export const wrap = (angle) => angle - TAU * Math.round(angle / TAU);

export const compassPoint = (angle) => Math.round((wrap(angle) / TAU + 1) * COMPASS_POINTS) % COMPASS_POINTS;

export function unit(x, y) {
  const scale = 1 / (length(x, y) || 1);
  return { x: x * scale, y: y * scale };
}

/** Moves a thumb or a pointer part of the way to its goal, with a tremor. */
export function ease(hand, goal, speed, tremor) {
  return {
    x: hand.x + (goal.x - hand.x) * speed + tremor.x,
    y: hand.y + (goal.y - hand.y) * speed + tremor.y,
  };
}

/** Keys and sticks by turns if `controls` is "mixed", as in `warpback sim`. */
export const usesKeys = (controls, number) => (controls === "mixed" ? number % 2 === 0 : controls === "keys");
