// What the two rooms share: seats, inputs and pace.
import { Room } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { BEAT_TICKS, TICK_HZ } from "../games/common.js";

/** Only the fields that change are sent. */
const Input = schema(
  { way: t.uint8().default(0), boost: t.boolean().default(false), again: t.boolean().default(false) },
  "Input",
);

/** A longer queue than this would be lag that never goes away, as a room takes one input for each step. */
const MAX_QUEUED_MS = 100;

/** A subclass has a `world` with join, leave, again, hold and step, and copies it to `state` in onBeforePatch. */
export class SeatedRoom extends Room {
  /** `{ seat, client, inputs }` for each person. */
  players = [];

  /** Prediction takes one input for each step, so `inputHz` is both. It is Colyseus's default, or once in a beat. */
  pace(inputHz) {
    const bufferMaxSize = Math.ceil((inputHz * MAX_QUEUED_MS) / 1000);
    this.inputs = this.defineInput(Input, { bufferMaxSize, idle: ({ latest }) => latest ?? true });
    this.setFixedTimestep(({ subSteps }) => this.step(subSteps), inputHz, { subSteps: TICK_HZ / inputHz });
    // Patches follow the steps, which saves a timer, sends the newest state, and keeps the rate from slipping.
    this.patchRate = null;
  }

  step(ticks) {
    for (const { seat, inputs } of this.players) {
      const input = inputs.next();
      if (input.again) this.world.again(seat);
      this.world.hold(seat, input);
    }
    for (let tick = 0; tick < ticks; tick++) this.world.step();
    if (this.world.tick % BEAT_TICKS === 0) this.broadcastPatch();
  }

  onJoin(client) {
    const taken = new Set(this.players.map(({ seat }) => seat));
    let seat = 0;
    while (taken.has(seat)) seat++;
    this.players.push({ seat, client, inputs: this.inputs.get(client.sessionId) });
    this.world.join(seat);
    client.send("seat", seat);
  }

  onLeave(client) {
    const index = this.players.findIndex((player) => player.client === client);
    if (index >= 0) this.world.leave(this.players.splice(index, 1)[0].seat);
  }
}
