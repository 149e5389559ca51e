// The food, in square patches: a port of core/games/src/snake/pellets.rs.
// A pellet is one number: a byte each for its place in the patch, then its size and its hue.
import { clamp } from "../common.js";

export const PATCH = 256;
export const SIDE = 40;
export const HUES = 12;
export const Size = Object.freeze({ SHED: 0, SMALL: 1, LARGE: 2, REMAINS: 3 });
export const GRAINS_BY_SIZE = [10, 20, 40, 80];
const MAX_IN_PATCH = 200;

export const lineOf = (coordinate) => clamp((coordinate / PATCH + SIDE / 2) | 0, 0, SIDE - 1);
export const edgeOf = (line) => (line - SIDE / 2) * PATCH;
export const pelletX = (pellet, column) => edgeOf(column) + (pellet & 255);
export const pelletY = (pellet, row) => edgeOf(row) + ((pellet >> 8) & 255);
export const grainsOf = (pellet) => GRAINS_BY_SIZE[(pellet >> 16) & 3];

export class Pellets {
  count = 0;
  patches = Array.from({ length: SIDE * SIDE }, () => []);
  /** Patches that have changed since a reader last cleared this. */
  changed = new Set();

  drop(x, y, size, hue) {
    const column = lineOf(x);
    const row = lineOf(y);
    const pellets = this.patches[row * SIDE + column];
    if (pellets.length >= MAX_IN_PATCH) return;
    pellets.push(
      ((x - edgeOf(column)) & 255) | (((y - edgeOf(row)) & 255) << 8) | (size << 16) | ((hue % HUES) << 18),
    );
    this.changed.add(row * SIDE + column);
    this.count++;
  }

  /** Takes away those within `reach`, and returns their worth in grains. */
  eat(x, y, reach) {
    let grains = 0;
    for (let row = lineOf(y - reach); row <= lineOf(y + reach); row++) {
      for (let column = lineOf(x - reach); column <= lineOf(x + reach); column++) {
        const pellets = this.patches[row * SIDE + column];
        for (let index = pellets.length - 1; index >= 0; index--) {
          const pellet = pellets[index];
          if ((pelletX(pellet, column) - x) ** 2 + (pelletY(pellet, row) - y) ** 2 >= reach * reach) continue;
          grains += grainsOf(pellet);
          pellets[index] = pellets[pellets.length - 1];
          pellets.pop();
          this.changed.add(row * SIDE + column);
          this.count--;
        }
      }
    }
    return grains;
  }
}
