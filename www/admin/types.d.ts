// The types that the admin page's modules share. `docs/admin-api.md` describes the relay's objects.

import type { RoomOption } from "../room-options.js";
import type { Api } from "./api.js";
import type { Format } from "./format.js";
import type english from "./text/en.js";

export type Text = typeof english;
export type Part = Node | string;

export interface Place {
  game: string;
  room: string;
}

export interface Game {
  name: string;
  seats: [least: number, usual: number, most: number];
  turns: boolean;
  worlds: boolean;
  ranked: boolean;
  courses: string[];
  options: RoomOption[];
}

export interface Sample {
  at: number;
  clients: number;
  rooms: number;
  cpu: number;
  late_ms: number;
}

export interface Relay {
  relay: string;
  clients: number;
  rooms: number;
  max_clients: number;
  max_rooms: number;
  problems: string[];
  load: Sample[];
}

/** Someone whom the host can act on. A line of chat does not say where its writer connected from. */
export interface Person extends Place {
  player: string;
  name: string;
  address?: string | null;
}

export interface Player extends Person {
  address: string;
  seat: number | null;
  since: number;
  muted: boolean;
  moderator: boolean;
  relay: string;
}

export interface Room extends Place {
  kind: "public" | "named" | "private";
  players: number;
  seats: number;
  spectators: number;
  cpu: number;
  opened_by: string | null;
  relay: string;
}

export interface ChatLine {
  player: string;
  name: string;
  text: string;
}

export interface Report extends Person {
  id: string | number;
  at: number;
  reason: string;
  reporter: string;
  reporter_name: string;
  chat: ChatLine[];
}

/** Whom or what a sanction or an action is aimed at. */
export interface Target {
  player?: string | null;
  name?: string | null;
  address?: string | null;
  game?: string | null;
  room?: string | null;
}

export interface Sanction extends Target {
  id: string | number;
  reason: string | null;
  by: string;
  at: number;
  until: number;
}

export interface Action extends Target {
  at: number;
  by: string;
  by_name?: string | null;
  from?: string | null;
  action: string;
  seconds?: number | null;
  text?: string | null;
  to?: number | null;
}

export interface World extends Place {
  read_only: boolean;
  bytes: number;
  changed_at: number | null;
  relay: string;
}

export interface Version {
  at: number;
  cause: "edits" | "joined" | "restored";
  name?: string | null;
}

/** What each GET route answers. */
export interface Answers {
  overview: { title: string; games: Game[]; relays: Relay[] };
  players: { players: Player[]; total: number };
  rooms: { rooms: Room[]; total: number };
  room: Place & { players: Player[]; left: Player[]; chat: ChatLine[] };
  reports: { reports: Report[] };
  log: { log: Action[] };
  worlds: { worlds: World[] };
  versions: { versions: Version[] };
  bans: { bans: Sanction[] };
  mutes: { mutes: Sanction[] };
  closures: { closures: Sanction[] };
}

/** Any answer may name the relays of a cluster that are missing from it. */
export interface FromCluster {
  unanswered?: string[];
}

export type Tab = "overview" | "people" | "rooms" | "reports" | "sanctions" | "worlds" | "log";

export interface Route {
  section: Tab | "room" | "world";
  place?: Place;
  search?: string;
}

/** What every section and dialog is given. */
export interface Context {
  api: Api;
  games: Game[];
  text: Text;
  format: Format;
  /** Loads the open section again, without waiting for the next poll. */
  refresh(): void;
  showReportCount(count: number): void;
}

/** One screen. Its `content` is built once, and `show` brings it up to date with each answer from `load`. */
export interface Section<Data> {
  title: Part[];
  /** The buttons beside the title. */
  tools?: Part[];
  content: Part[];
  load(): Promise<Data & FromCluster>;
  show(data: Data): void;
}
