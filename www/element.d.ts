// The types of <warpback-game>, as the npm package ships them. Importing the package defines the element.

export interface WarpbackStats {
  connection: "connecting" | "online" | "offline" | "reconnecting" | "closed";
  /** In a replay, the tick on show. */
  tick: number;
  /** People, not bots. */
  players: number;
  /** The player's predicted position; null while they are not in play. */
  position: { x: number; y: number; z: number } | null;
  rtt_ms: number;
  drift: number;
  warps: number;
  desyncs: number;
  /** The player's public id on the relay; null offline, and until the relay has answered. */
  player: string | null;
  /** The name that the room knows the player or the spectator by; null until the room has answered. */
  name: string | null;
  /** null for a spectator. */
  seat: number | null;
  /** The score of the player's current run; null while they have none. */
  score: number | null;
  /** How many WebSockets carry the connection: 1 on a clean link, more on a lossy one, and 0 unless it is online. */
  sockets: number;
}

/** Each event's `detail`. Events do not bubble. */
export interface WarpbackDetails {
  /** The first frame has been drawn. */
  ready: { game: string; title: string };
  join: { seat: number; name: string; you: boolean };
  leave: { seat: number; name: string; you: boolean };
  /** The player's score has reached another whole number. */
  score: { score: number };
  gameover: { score: number; tally: number; headline: string; summary: string };
  warp: { drift: number };
  /** Later releases may add reasons. */
  error: { reason: string; message: string };
}

export type WarpbackEventMap = Omit<HTMLElementEventMap, keyof WarpbackDetails> & {
  [Type in keyof WarpbackDetails]: CustomEvent<WarpbackDetails[Type]>;
};

export interface WarpbackGameElement extends HTMLElement {
  stats(): WarpbackStats;
  addEventListener<Type extends keyof WarpbackEventMap>(
    type: Type,
    listener: (event: WarpbackEventMap[Type]) => void,
    options?: boolean | AddEventListenerOptions,
  ): void;
  addEventListener(
    type: string,
    listener: EventListenerOrEventListenerObject,
    options?: boolean | AddEventListenerOptions,
  ): void;
  removeEventListener<Type extends keyof WarpbackEventMap>(
    type: Type,
    listener: (event: WarpbackEventMap[Type]) => void,
    options?: boolean | EventListenerOptions,
  ): void;
  removeEventListener(
    type: string,
    listener: EventListenerOrEventListenerObject,
    options?: boolean | EventListenerOptions,
  ): void;
}

declare global {
  interface HTMLElementTagNameMap {
    "warpback-game": WarpbackGameElement;
  }
}
