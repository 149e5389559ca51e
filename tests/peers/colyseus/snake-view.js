// What one player is sent of the arena, by the distances in core/src/replication/nearby/interest.rs and snake/nearby.rs.
import { StateView } from "@colyseus/schema";
import { STRETCH_REACH } from "../games/snake/bodies.js";
import { PATCH, SIDE, edgeOf, lineOf } from "../games/snake/pellets.js";
import { MAX_RADIUS } from "../games/snake/snake.js";

/** A snake is covered by a disc for each run of this many points. */
export const COVER_POINTS = 32;
const COVER_RADIUS = 2 * STRETCH_REACH + MAX_RADIUS;
const PATCH_RADIUS = PATCH * Math.SQRT1_2;
/** A thing enters this far beyond the player's sight, and lingers a little further. */
const MARGIN = 90;
const LINGER = 135;

/** Things of one kind that a view holds. Only those that come or go reach the StateView. */
class Held {
  ids = [];
  look = 1;

  constructor(view, states) {
    this.view = view;
    this.states = states;
    /** By id, the last look that found it; 0 if it is not held. */
    this.foundAt = new Uint32Array(states.length);
  }

  find(id, isCloseEnoughToEnter) {
    if (this.foundAt[id] === 0) {
      if (!isCloseEnoughToEnter) return;
      this.ids.push(id);
      this.view.add(this.states[id]);
    }
    this.foundAt[id] = this.look;
  }

  forgetUnfound() {
    for (let index = this.ids.length - 1; index >= 0; index--) {
      const id = this.ids[index];
      if (this.foundAt[id] === this.look) continue;
      this.foundAt[id] = 0;
      this.view.remove(this.states[id]);
      this.ids.splice(index, 1);
    }
    this.look++;
  }
}

export class SnakeView {
  stateView = new StateView();

  constructor(snakeStates, patchStates) {
    this.snakes = new Held(this.stateView, snakeStates);
    this.patches = new Held(this.stateView, patchStates);
  }

  update(own, covers) {
    const x = own.xs[0];
    const y = own.ys[0];
    const { sight } = own;
    this.findSnakes(x, y, sight + COVER_RADIUS, covers);
    this.snakes.find(own.seat, true);
    this.snakes.forgetUnfound();
    this.findPatches(x, y, sight + PATCH_RADIUS);
    this.patches.forgetUnfound();
  }

  findSnakes(x, y, reach, covers) {
    const count = covers.search(x, y, reach + LINGER);
    for (let index = 0; index < count; index++) {
      const disc = covers.found[index];
      this.snakes.find(
        covers.seats[disc],
        (covers.xs[disc] - x) ** 2 + (covers.ys[disc] - y) ** 2 <= (reach + MARGIN) ** 2,
      );
    }
  }

  findPatches(x, y, reach) {
    const furthest = reach + LINGER;
    for (let row = lineOf(y - furthest); row <= lineOf(y + furthest); row++) {
      for (let column = lineOf(x - furthest); column <= lineOf(x + furthest); column++) {
        const squared = (edgeOf(column) + PATCH / 2 - x) ** 2 + (edgeOf(row) + PATCH / 2 - y) ** 2;
        if (squared <= furthest ** 2)
          this.patches.find(row * SIDE + column, squared <= (reach + MARGIN) ** 2);
      }
    }
  }
}
