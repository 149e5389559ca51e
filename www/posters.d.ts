// The relay writes this module, in `relay/src/site/modules.rs`.

import type { Lang } from "./wasm.js";

export interface Poster {
  /** The path of a picture, for `locate` in `files.js`. */
  picture: string;
  lines?: Partial<Record<Lang, string>>;
}

/** What the lobby shows of each game that has a poster, by the game's name. */
export const POSTERS: Partial<Record<string, Poster>>;
