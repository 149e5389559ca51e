// What the relay of the `dev` command tells a page. `relay/src/http/dev.rs` and `relay/src/site/dev.rs` write these.

import type { OPTIONS } from "../room-options.js";
import type { GameEntry } from "../wasm.js";

export interface Problem {
  /** An `asset` is the page's own finding. */
  kind: "build" | "relay" | "asset";
  text: string;
}

export interface Status {
  /** It tells this relay from the last. */
  relay: string;
  /** It changes whenever anything here does. */
  version: string;
  progress: { is_building: boolean; problem: Problem | null };
  /** How many times each picture or sound has been swapped. */
  swaps: Record<string, number>;
}

export interface Build {
  /** The hash of the page's own scripts and styles. */
  kit: string;
  games: GameEntry[];
  options: typeof OPTIONS;
}
