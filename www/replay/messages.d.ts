// What a page and a projector say to each other. A relay keeps builds whose projectors are from earlier releases, so
// nothing here may change its meaning or go, and whatever is added to a report must be optional.

import type { About, Lang } from "../wasm.js";
import type { ReplaySummary } from "./viewer.js";

export type Order =
  /** With a `fingerprint`, a replay of other rules is refused even if it has the same version. */
  | { type: "open"; file: Uint8Array; lang: Lang; calm: boolean; fingerprint: number | null }
  /** 1 is the pace of the match, and 0 is a pause. */
  | { type: "speed"; speed: number }
  | { type: "seek"; tick: number }
  | { type: "follow"; seat: number | null }
  | { type: "sound"; on: boolean }
  | { type: "close" };

export type Report =
  /** A frame's script is ready for `open`. */
  | { type: "loaded" }
  /** How much of the replay has been checked, from 0 to 1. */
  | { type: "progress"; share: number }
  /** The replay has been checked, and stands paused at its cue. */
  | { type: "ready"; summary: ReplaySummary; about: About }
  | { type: "at"; tick: number }
  /** Those who can be followed have changed. */
  | { type: "seats"; seats: { seat: number; name: string }[] }
  /** `reason` is a key of `refusals` in `text/en/replay.js`. */
  | { type: "failed"; reason: string };
