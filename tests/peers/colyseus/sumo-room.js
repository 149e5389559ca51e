import { Ring, SEATS } from "../games/sumo/ring.js";
import { SeatedRoom } from "./seated-room.js";
import { BallState, RingState, writeBall } from "./sumo-state.js";

let roomsMade = 0;

export class SumoRoom extends SeatedRoom {
  maxClients = SEATS;
  state = new RingState();
  world = new Ring(roomsMade++);
  /** A plain array is quicker to index than the schema's. */
  ballStates = this.world.balls.map(() => new BallState());

  onCreate({ inputHz }) {
    this.state.balls.push(...this.ballStates);
    this.onBeforePatch();
    this.pace(inputHz);
  }

  // The rules run on plain objects, so that the schema tracks changes once a patch and not once a tick.
  onBeforePatch() {
    this.state.tick = this.world.tick & 0xffff;
    for (let seat = 0; seat < SEATS; seat++) writeBall(this.world.balls[seat], this.ballStates[seat]);
  }
}
