// Sumo's state on the wire: the least with which a page can predict every ball, as ours does.
import { schema, t } from "@colyseus/schema";

/** Steps in a unit, and in a unit a tick: as fine as 16 bits allow. */
const PLACE_SCALE = 16;
const SPEED_SCALE = 512;
const PHASE_BITS = 3;
const BOOST_BIT = 4;
const WINDED_BIT = 8;

/** Only x, y, vx and vy change in every patch. Timers are sent as the tick at which they began. */
export const BallState = schema(
  {
    x: t.int16(),
    y: t.int16(),
    vx: t.int16(),
    vy: t.int16(),
    way: t.uint8(),
    turbo: t.uint8(),
    flags: t.uint8(),
    since: t.uint16(),
    life: t.uint8(),
    knockOuts: t.uint8(),
  },
  "Ball",
);

export const RingState = schema({ tick: t.uint16(), balls: t.array(BallState) }, "Ring");

export function writeBall(ball, state) {
  state.x = Math.round(ball.x * PLACE_SCALE);
  state.y = Math.round(ball.y * PLACE_SCALE);
  state.vx = Math.round(ball.vx * SPEED_SCALE);
  state.vy = Math.round(ball.vy * SPEED_SCALE);
  state.way = ball.way;
  state.turbo = ball.turbo;
  state.flags = ball.phase | (ball.boost ? BOOST_BIT : 0) | (ball.isWinded ? WINDED_BIT : 0);
  state.since = ball.since & 0xffff;
  state.life = ball.life & 0xff;
  state.knockOuts = ball.knockOuts & 0xff;
}

/** `tick` is the ring's, as it was sent. */
export function readBall(state, ball, tick) {
  return Object.assign(ball, {
    x: state.x / PLACE_SCALE,
    y: state.y / PLACE_SCALE,
    vx: state.vx / SPEED_SCALE,
    vy: state.vy / SPEED_SCALE,
    way: state.way,
    turbo: state.turbo,
    phase: state.flags & PHASE_BITS,
    boost: (state.flags & BOOST_BIT) !== 0,
    isWinded: (state.flags & WINDED_BIT) !== 0,
    since: tick - ((tick - state.since) & 0xffff),
    life: state.life,
    knockOuts: state.knockOuts,
  });
}
