// What the replay viewer and a game's wasm expect of each other. `web/src/viewer.rs` is the other side.

import type { Speaker } from "../media/speaker.js";
import type { About, Lang, Level } from "../wasm.js";

/** The module at `viewer.script`. */
export interface ViewerModule {
  about(lang: Lang): About;
  ReplayViewer: {
    /** It throws a key of `refusals` in `text/en/replay.js`. */
    open(
      file: Uint8Array,
      options: { lang: Lang; calm: boolean; fingerprint: number | null },
      canvas: HTMLCanvasElement,
    ): ReplayViewer;
  };
}

export interface ReplayViewer {
  /** Checks up to this many more ticks, and returns the share that is done. Call the others once that is 1. */
  index(ticks: number): number;
  summary(): ReplaySummary;
  seek(tick: number): void;
  follow(seat: number | undefined): void;
  set_speaker(speaker: Speaker): void;
  /** Lets this many seconds pass at a speed, which is 0 for a pause. It draws, and returns the tick on show. */
  frame(seconds: number, speed: number): number;
  /** Those who can be followed at present. */
  seats(): { seat: number; name: string }[];
  free(): void;
}

/** Kept builds send this too, so it changes only as `messages.d.ts` allows. */
export interface ReplaySummary {
  tick_hz: number;
  /** Whether a tick is a move. */
  turns: boolean;
  /** The ticks that can be watched, and the one at which to start. */
  first: number;
  last: number;
  cue: number;
  /** When it was recorded, in seconds since 1970. */
  at: number;
  from_start: boolean;
  /** The tick of the first checkpoint that differs; null if the replay is verified. */
  differs_at: number | null;
  /** That of the last state. */
  checksum: number;
  /** `score` and `time` are ready to show. */
  claims: { seat: number; name: string; score: string; time: string | null }[];
  marks: ReplayMark[];
  level: Level | null;
  level_id: string | null;
  /** Whether the file has the first claim's best lap as a ghost. */
  has_ghost: boolean;
}

export interface ReplayMark {
  tick: number;
  seat: number;
  name: string;
  kind: "joined" | "finished" | "time" | "tally";
  /** The time or the tally, ready to show. */
  value: string;
}
