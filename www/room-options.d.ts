// The relay writes this module, in `relay/src/site/modules.rs`. It has what only the dialogs and panels need of each game.

import type { Lang } from "./wasm.js";

export type Label = Record<Lang, string>;

/** One option of a room. Its values are as a canonical query writes them. */
export type RoomOption = {
  key: string;
  label: Label;
  default: string;
  /** What the dialog that makes a private room offers first. */
  in_private: string;
} & (
  | { type: "switch" }
  | { type: "number"; min: number; max: number }
  | { type: "choice"; choices: { value: string; label: Label }[] }
);

/** By the game's name. */
export const OPTIONS: Record<string, RoomOption[] | undefined>;
