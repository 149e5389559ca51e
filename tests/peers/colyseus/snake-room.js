// Snake in its cheapest form on Colyseus: only heads are sent, and a page has to guess the bodies.
import { Encoder, schema, t } from "@colyseus/schema";
import { TAU, TICK_HZ } from "../games/common.js";
import { Arena, SEATS } from "../games/snake/arena.js";
import { Bodies } from "../games/snake/bodies.js";
import { FIELD_RADIUS } from "../games/snake/snake.js";
import { SeatedRoom } from "./seated-room.js";
import { COVER_POINTS, SnakeView } from "./snake-view.js";

/** Steps in a unit: as fine as 16 bits allow. */
const PLACE_SCALE = 6;
const COVER_CELL = FIELD_RADIUS / 16;
const LEADERS = 10;
const MAPPED_SNAKES = 12;
/** Every client's part of a patch is encoded into one buffer. */
const PATCH_BUFFER_BYTES = 4 << 20;

const SnakeState = schema(
  {
    x: t.int16(),
    y: t.int16(),
    heading: t.uint8(),
    length: t.uint16(),
    flags: t.uint8(),
    life: t.uint8(),
    rank: t.uint16(),
  },
  "Snake",
);
/** A view holds patches, which is far cheaper than holding single pellets. */
const PatchState = schema({ pellets: t.array("uint32") }, "Patch");
const ArenaState = schema(
  {
    snakes: t.map(SnakeState).view(),
    patches: t.map(PatchState).view(),
    /** Seat, length and kills of each of the longest. */
    leaders: t.array("uint16"),
    /** Head, middle and tail of each of the longest, for the minimap. */
    giants: t.array("uint16"),
  },
  "Arena",
);

export class SnakeRoom extends SeatedRoom {
  maxClients = SEATS;
  world = new Arena(1);
  covers = new Bodies(COVER_CELL, COVER_POINTS);
  /** One for each seat, kept from life to life, so that a birth allocates nothing in the schema. */
  snakeStates = this.world.snakes.map(() => new SnakeState());
  patchStates = this.world.pellets.patches.map(() => new PatchState());
  /** By seat, the last tick at which anybody had that snake in view. */
  seenAt = new Uint32Array(SEATS);

  onCreate({ inputHz }) {
    Encoder.BUFFER_SIZE = PATCH_BUFFER_BYTES;
    this.state = new ArenaState();
    this.snakeStates.forEach((snake, seat) => this.state.snakes.set(seat.toString(36), snake));
    this.patchStates.forEach((patch, index) => this.state.patches.set(index.toString(36), patch));
    this.pace(inputHz);
  }

  onJoin(client) {
    super.onJoin(client);
    client.userData = new SnakeView(this.snakeStates, this.patchStates);
    client.view = client.userData.stateView;
  }

  // The schema and the views are touched once a patch, not once a tick.
  onBeforePatch() {
    const { living, pellets, snakes, tick } = this.world;
    for (const patch of pellets.changed) copyInto(this.patchStates[patch].pellets, pellets.patches[patch]);
    pellets.changed.clear();
    this.covers.refill(living);
    for (const { seat, client } of this.players)
      if (snakes[seat]) client.userData.update(snakes[seat], this.covers);
    // Each view's encoding walks all that changed, so a snake that nobody sees is left unchanged.
    for (const { client } of this.players) for (const seat of client.userData.snakes.ids) this.publish(seat);
    if (tick % TICK_HZ === 0) this.publishOverview();
  }

  publish(seat) {
    const snake = this.world.snakes[seat];
    if (!snake || this.seenAt[seat] === this.world.tick) return;
    this.seenAt[seat] = this.world.tick;
    const state = this.snakeStates[seat];
    state.x = Math.round(snake.xs[0] * PLACE_SCALE);
    state.y = Math.round(snake.ys[0] * PLACE_SCALE);
    state.heading = Math.round((snake.heading / TAU) * 256) & 0xff;
    state.length = snake.length;
    state.flags =
      (snake.isAlive ? 1 : 0) |
      (snake.isDashing ? 2 : 0) |
      (snake.hatching > 0 ? 4 : 0) |
      (snake.isBot ? 8 : 0);
    state.life = snake.life & 0xff;
  }

  publishOverview() {
    const ranked = this.world.living.toSorted((a, b) => b.grains - a.grains);
    ranked.forEach((snake, index) => {
      if (!snake.isBot) this.snakeStates[snake.seat].rank = index + 1;
    });
    copyInto(
      this.state.leaders,
      ranked.slice(0, LEADERS).flatMap((snake) => [snake.seat, snake.length, snake.kills]),
    );
    copyInto(this.state.giants, ranked.slice(0, MAPPED_SNAKES).flatMap(outline));
  }
}

/** Three places on the minimap, each in two bytes. */
function outline({ xs, ys, count }) {
  const byte = (coordinate) => Math.round((coordinate / FIELD_RADIUS) * 127) & 0xff;
  return [0, count >> 1, count - 1].map((point) => (byte(xs[point]) << 8) | byte(ys[point]));
}

/** Changes only the elements that differ, so only those are sent. */
function copyInto(synced, values) {
  while (synced.length > values.length) synced.pop();
  values.forEach((value, index) => {
    if (index >= synced.length) synced.push(value);
    else if (synced[index] !== value) synced[index] = value;
  });
}
