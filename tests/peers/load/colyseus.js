// A player on Colyseus's own SDK who decodes nothing, so that one core can run hundreds.
import "./socket.js";

const { Client, registerSerializer } = await import("@colyseus/sdk");

class SkipDecoding {
  handshake() {}
  setState() {}
  getState() {}
  patch() {}
  teardown() {}
}
registerSerializer("schema", SkipDecoding);

export class ColyseusPlayer {
  static async join({ url, game }) {
    const room = await new Client(url).joinOrCreate(game);
    room.reconnection.enabled = false;
    room.onMessage("seat", () => {});
    return new ColyseusPlayer(room);
  }

  constructor(room) {
    this.room = room;
    this.handle = room.input();
  }

  /** Plays one step. Prediction needs a message for each, whether or not the input has changed. */
  play([{ way, boost }], pressesAgain) {
    const { data } = this.handle;
    data.way = way;
    data.boost = boost;
    data.again = pressesAgain;
    this.handle.send();
  }
}
