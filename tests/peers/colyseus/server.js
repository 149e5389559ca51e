// Both games on Colyseus's ws transport, as a child of the benchmark.
import { Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { answerParent } from "../harness/child.js";
import { SnakeRoom } from "./snake-room.js";
import { SumoRoom } from "./sumo-room.js";

/** As seldom as our relay pings. Colyseus's default is 3 s. */
const PING_MS = 10_000;
const CENSUS_MS = 250;

const rooms = [];
const census = { seats: 0, seatsInPlay: 0 };

// Counted apart from the ticks, so that measuring costs the rooms next to nothing.
setInterval(() => {
  for (const { players, world } of rooms) {
    census.seats += players.length;
    for (const { seat } of players) if (world.isInPlay(seat)) census.seatsInPlay++;
  }
}, CENSUS_MS);

answerParent({
  async listen({ inputHz, rttMs, host }) {
    const transport = new WebSocketTransport({ pingInterval: PING_MS, perMessageDeflate: false });
    const server = new Server({
      transport,
      greet: false,
      gracefullyShutdown: false,
      logger: { ...console, warn() {} },
    });
    for (const [game, GameRoom] of Object.entries({ sumo: SumoRoom, snake: SnakeRoom })) {
      server.define(game, GameRoom, { inputHz }).on("create", (room) => rooms.push(room));
    }
    await server.listen(0, host);
    if (rttMs) server.simulateLatency(rttMs);
    return `http://${host}:${transport.server.address().port}/`;
  },

  count: () => ({
    ...census,
    seconds: performance.now() / 1000,
    rooms: rooms.length,
    ticksPerRoom: rooms.reduce((sum, room) => sum + room.world.tick, 0) / rooms.length,
  }),
});
