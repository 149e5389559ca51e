// A grid of stretches of body, as linked lists in typed arrays: a port of core/games/src/snake/contact.rs.
import { clamp } from "../common.js";
import { FIELD_RADIUS, MAX_RADIUS, MOVE } from "./snake.js";

/** Points in a stretch. */
export const STRETCH = 16;
/** No point of a stretch is further than this from its middle one. */
export const STRETCH_REACH = (STRETCH / 2) * (MOVE + 0.05);
const FATAL_SHARE = 0.7;
const NECK_FATAL_SHARE = 0.4;
const MAX_STRETCHES = 1 << 16;

export class Bodies {
  count = 0;
  /** For each stretch: its middle, its snake's seat, its first point, and the stretch before it in its cell. */
  xs = new Float32Array(MAX_STRETCHES);
  ys = new Float32Array(MAX_STRETCHES);
  seats = new Uint16Array(MAX_STRETCHES);
  firstPoints = new Uint16Array(MAX_STRETCHES);
  older = new Int32Array(MAX_STRETCHES);
  /** The stretches that the last search found. */
  found = new Int32Array(MAX_STRETCHES);

  constructor(cell, pointsInStretch) {
    this.cell = cell;
    this.pointsInStretch = pointsInStretch;
    this.side = Math.ceil((2 * FIELD_RADIUS) / cell);
    this.newest = new Int32Array(this.side * this.side).fill(-1);
  }

  line(coordinate) {
    return clamp(((coordinate + FIELD_RADIUS) / this.cell) | 0, 0, this.side - 1);
  }

  refill(snakes) {
    this.count = 0;
    this.newest.fill(-1);
    for (const snake of snakes) this.add(snake);
  }

  add(snake) {
    for (let first = 0; first < snake.count; first += this.pointsInStretch) {
      const middle = Math.min(first + (this.pointsInStretch >> 1), snake.count - 1);
      const cell = this.line(snake.ys[middle]) * this.side + this.line(snake.xs[middle]);
      const stretch = this.count++;
      this.xs[stretch] = snake.xs[middle];
      this.ys[stretch] = snake.ys[middle];
      this.seats[stretch] = snake.seat;
      this.firstPoints[stretch] = first;
      this.older[stretch] = this.newest[cell];
      this.newest[cell] = stretch;
    }
  }

  /** Puts the stretches whose middles are within `reach` into `found`, and returns how many there are. */
  search(x, y, reach) {
    const left = this.line(x - reach);
    const right = this.line(x + reach);
    const bottom = this.line(y + reach);
    let count = 0;
    for (let row = this.line(y - reach); row <= bottom; row++) {
      for (let column = left; column <= right; column++) {
        for (
          let stretch = this.newest[row * this.side + column];
          stretch >= 0;
          stretch = this.older[stretch]
        ) {
          if ((this.xs[stretch] - x) ** 2 + (this.ys[stretch] - y) ** 2 <= reach * reach)
            this.found[count++] = stretch;
        }
      }
    }
    return count;
  }

  isClear(x, y, reach) {
    return this.search(x, y, reach + MAX_RADIUS + STRETCH_REACH) === 0;
  }

  /** A snake whose body the head of `own` is in. */
  touchedBy(own, snakesBySeat) {
    if (own.hatching > 0) return null;
    const x = own.xs[0];
    const y = own.ys[0];
    const count = this.search(x, y, (own.radius + MAX_RADIUS) * FATAL_SHARE + STRETCH_REACH);
    for (let index = 0; index < count; index++) {
      const other = snakesBySeat[this.seats[this.found[index]]];
      if (other === own || other.hatching > 0) continue;
      const first = this.firstPoints[this.found[index]];
      const reach = (own.radius + other.radius) * (first === 0 ? NECK_FATAL_SHARE : FATAL_SHARE);
      for (let point = first; point < Math.min(first + this.pointsInStretch, other.count); point++) {
        if ((other.xs[point] - x) ** 2 + (other.ys[point] - y) ** 2 < reach * reach) return other;
      }
    }
    return null;
  }
}
