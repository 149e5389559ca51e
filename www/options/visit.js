// A visit's dealings with options. It is loaded only for a room that has other options than the defaults.

/** @import { Config, Context } from "../types.js" */
/** @import { OptionsNotice } from "../wasm.js" */
import { OPTIONS } from "../room-options.js";
import { loadText } from "../text/index.js";
import { describeOptions, readOptions, writeOptions } from "./query.js";

/**
 * Returns the canonical form of the `options` attribute. It throws a sentence that says what is wrong.
 * @param {Config} config
 * @param {string} game
 */
export async function checkAttribute({ options, lang }, game) {
  const declared = OPTIONS[game] ?? [];
  return writeOptions(declared, readOptions(declared, options, await loadText("options", lang)));
}

/**
 * Says which options the room has, when the player comes in and whenever they change.
 * @param {Context} context
 * @param {OptionsNotice} notice
 * @param {boolean} isFirst
 */
export async function announce({ entry, config: { lang }, hud }, { options, refused }, isFirst) {
  const text = await loadText("options", lang);
  const described = describeOptions(OPTIONS[entry.name] ?? [], options, { text, lang });
  const sentence = !options ? text.usual : isFirst ? described : text.changed(described);
  hud().notices.withdraw("options");
  hud().notices.add(refused ? text.refused : sentence, "options");
}
