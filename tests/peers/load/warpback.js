// A player who speaks core/src/protocol and reads only the ticks, as core/src/client/load_client.rs does.
import { once } from "node:events";
import { BEAT_TICKS, HANDS_OFF } from "../games/common.js";
import { NONE, Reader, text, varint } from "./postcard.js";
import { CountingSocket } from "./socket.js";

const PROTOCOL = 2;
const RULES_VERSIONS = { sumo: 4, snake: 4 };
const HEARTBEAT_MS = 450;
/** Inputs are meant for at least this many ticks past the last one heard of, so that they arrive in time. */
const LEAD_TICKS = 2 * BEAT_TICKS;

const Up = { REPORT: 0, COMMAND: 1 };
const Down = {
  BATCH: 0,
  SNAPSHOT: 1,
  CLOCK: 2,
  WELCOME: 3,
  SEATED: 4,
  LEFT: 5,
  HISTORY: 10,
  MODERATION: 11,
  SERVICE: 19,
  OPTIONS: 21,
};
/** A player's id is a flag and 12 bytes. */
const ID = Array(13).fill("byte");
const NOTICE_FIELDS = {
  [Down.CLOCK]: ["varint", "varint", "varint", "byte"],
  [Down.WELCOME]: ["text", ...ID, "text", "varint?", "text?"],
  [Down.SEATED]: ["varint", ...ID, "text", "byte"],
  [Down.LEFT]: ["varint"],
  // Nobody chats, so a history is only its count of no lines.
  [Down.HISTORY]: ["varint"],
  // No room here has an owner, so that field is only its flag.
  [Down.MODERATION]: ["varint", "byte", "byte", "byte", "byte"],
  // The relay tells a player the id of each run's replay.
  [Down.SERVICE]: ["text"],
  [Down.OPTIONS]: ["text", "byte"],
};

const stamp = (now) => varint(now & 0xffff);

function greeting(game, name) {
  const request = {
    room: NONE,
    seats: NONE,
    name: text(name),
    spectate: false,
    unranked: true,
    opensPrivate: false,
    turnSeconds: NONE,
    token: NONE,
    key: NONE,
    level: NONE,
    choosesLevel: false,
    stamp: stamp(performance.now()),
    secret: NONE,
    ticket: NONE,
    owner: NONE,
    fingerprint: NONE,
    page: NONE,
    options: text(""),
  };
  const fields = [
    [...Buffer.from("WARP")],
    varint(PROTOCOL),
    text(game),
    varint(RULES_VERSIONS[game]),
    ...Object.values(request),
  ];
  return Buffer.from(fields.flat());
}

export class WarpbackPlayer {
  /** The last tick heard of, and the first that no input has been decided for. */
  tick = 0;
  undecided = 0;
  held = HANDS_OFF;
  reportedAt = 0;

  /** The floor is sent the same reports, but no greeting, and what it sends means nothing. */
  static async join({ url, game, isFloor, sendsEveryBeat }, number) {
    const player = new WarpbackPlayer(
      new CountingSocket(new URL("ws", url.replace("http", "ws"))),
      sendsEveryBeat,
    );
    player.socket.on("message", (bytes) => (isFloor ? (player.tick += BEAT_TICKS) : player.skim(bytes)));
    await once(player.socket, "open");
    if (!isFloor) player.socket.send(greeting(game, `Load ${number + 1}`));
    return player;
  }

  constructor(socket, sendsEveryBeat) {
    this.socket = socket;
    this.sendsEveryBeat = sendsEveryBeat;
  }

  skim(bytes) {
    const reader = new Reader(bytes);
    while (!reader.isDone) {
      const kind = reader.varint();
      if (kind === Down.BATCH || kind === Down.SNAPSHOT) {
        this.tick =
          kind === Down.SNAPSHOT ? reader.varint() : this.tick + ((reader.byte() - this.tick) & 0xff);
        return;
      }
      if (!NOTICE_FIELDS[kind]) throw new Error(`the relay sent notice ${kind}: add it to NOTICE_FIELDS`);
      reader.skip(NOTICE_FIELDS[kind]);
    }
  }

  /** Plays one beat, whose ticks have these inputs. A single input holds for all of it. */
  play(inputs, pressesAgain, now) {
    if (this.tick === 0) return;
    if (pressesAgain) {
      this.socket.send(Buffer.from([Up.COMMAND]));
      // The command is then this beat's one message.
      if (this.sendsEveryBeat) return;
    }
    const first = Math.max(this.undecided, this.tick + LEAD_TICKS);
    this.undecided = first + BEAT_TICKS;
    const changes = [];
    for (const [index, input] of inputs.entries()) {
      if (input.way === this.held.way && input.boost === this.held.boost) continue;
      changes.push([...varint(first + index - this.tick), input.way, input.boost]);
      this.held = input;
    }
    if (changes.length === 0 && !this.sendsEveryBeat && now - this.reportedAt < HEARTBEAT_MS) return;
    this.reportedAt = now;
    this.socket.send(
      Buffer.from([Up.REPORT, ...stamp(now), ...varint(this.tick), changes.length, ...changes.flat()]),
    );
  }
}
