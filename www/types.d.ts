// Shapes that the site's modules share.

import type english from "./text/en.js";
import type { About, Access, GameEntry, GameModule, Lang, Level, Notice, Order, Session, StartOptions } from "./wasm.js";

/** One language's wording. */
export type Text = typeof english;

/** The element's attributes, parsed. */
export interface Config {
  game: string | null;
  room: string | null;
  name: string | null;
  /** The name that the prompt last gave, in an earlier room or game. */
  lastName: string;
  relay: string | null;
  /** False when a link, not the site's owner, named the relay: no code is then loaded from it. */
  trusted: boolean;
  seats: number | null;
  turnSeconds: number | null;
  private: boolean;
  spectate: boolean;
  offline: boolean;
  lang: Lang;
  /** The level that the player took along from the last room. */
  level: Level | null;
  /** Makes a private room, by setting attributes, and takes a level along. */
  moveTo(room: string, level: Level): void;
}

/** The net panel's settings, which outlive a session. */
export interface Net {
  open: boolean;
  delay: number;
  jitter: number;
  /** null stands for the game's own. */
  threshold: number | null;
  ghost: boolean;
}

/** What the HUD and the controls know of a visit. */
export interface Context {
  game: string;
  ranked: boolean;
  /** The relay's http folder, if there is one to try. */
  relay: URL | null;
  text: Text;
  about: About;
  net: Net;
  stage: HTMLElement;
  canvas: HTMLCanvasElement;
  /** Aborts when the visit ends. */
  signal: AbortSignal;
  /** Sessions come and go, so never keep the result. */
  session(): Session | null;
  /** Hands `net` to the session. */
  applyNet(): void;
  /** Gives up on the relay, and offers a way back. */
  goOffline(): void;
  /** The arcade's address for a room. */
  invite(room: string): string;
  /** Connects afresh, to the same seat. */
  rejoin(): void;
  /** Says that a part of the page did not load, as happens after the site is updated. */
  stale(): void;
  /** In a game whose worlds last. */
  world?: World;
  /** In a game with levels. */
  levels?: Levels;
  /** In a game that locks the mouse. */
  freeMouse?(): void;
}

export interface World {
  text: Record<"tool" | "no_more_worlds" | "bad_world" | "away", string>;
  keys: { read(): Stored["key"]; write(key: Stored["key"]): void };
  /** null until a relay has said. */
  access: Access | null;
  /** What the next session starts with. */
  open(online: boolean, playing: boolean): Promise<Pick<StartOptions, "key" | "parts">>;
  hear(notice: Notice): void;
}

export interface Levels {
  text: Record<"tool" | "bad_level", string>;
  entry: GameEntry;
  game(): GameModule;
  /** The running room's. */
  current: { level: Level; id: string } | null;
  /** A file that was dropped on the game, until the panel takes it. */
  dropped: File | null;
  /** Whether the visit is to a room with a name, whose level can be changed. */
  isNamed: boolean;
  play(level: Level, online: boolean): void;
  /** What the next session starts with. */
  take(): Pick<StartOptions, "level" | "chooses_level">;
  hear(notice: Notice): void;
  /** The line on the game-over card. */
  bestLine(): string;
  best(): number;
}

export interface Chat {
  element: HTMLElement;
  /** Names, for this visit. */
  muted: Set<string>;
  /** null unless the room is private. */
  order: Order | null;
  ownName: string;
  open(): void;
  /** Adds a line of the page's own. */
  tell(message: string): void;
  hear(notice: Notice): void;
  /** Of the lines in the log, newest first. */
  speakers(): string[];
  toggleMute(name: string): void;
  hideSpectators(hides: boolean): void;
}

/** A panel that is loaded when it is first opened. */
export interface Panel {
  element: HTMLElement;
  /** Called when what it shows may have changed. */
  refresh?(): void;
}

export type PanelName = "levels" | "net" | "people" | "rankings" | "world";

export interface Panels {
  /** Opening one closes the other. Without `open`, it toggles. */
  show(name: PanelName, open?: boolean): void;
  refresh(): void;
}

/** What panels need to know of the player. */
export interface Standing {
  chat: Chat;
  /** As the relay cleaned it. */
  room: string;
  /** As the relay cleaned it; empty while watching. */
  name: string;
  /** The page runs a room only until the relay has one to watch. */
  preview: boolean;
}

/** A line of `api/rankings/GAME`. */
export interface Entry {
  rank: number;
  name: string;
  score: number;
  tally: number;
  /** Unix seconds. */
  at: number;
}

export type Emit = (type: string, detail: object) => void;

/** Keys that are not the game's, by `KeyboardEvent.code`. */
export type Shortcuts = Record<string, (() => void) | undefined>;

/** The stored formats, each saved as JSON under `warpback.KIND[.ID]` with `v` beside these fields. */
export interface Stored {
  /** In sessionStorage. `name` is as the player gave it. */
  seat: { name: string; token: string; room: string };
  /** In localStorage. */
  prefs: { name: string; muted: boolean };
  /** In localStorage, one for each game; in a timed one, seconds, for each level. */
  best: { score: number };
  /** In localStorage, one for each world that the player owns. */
  key: { key: string };
}
