// Reads and writes a room's options as a query string. `core/src/api/options.rs` does the same in the relay.

/** @import { RoomOption } from "../room-options.js" */
/** @import { OptionsText } from "../types.js" */
/** @import { Lang } from "../wasm.js" */

/** @typedef {Map<string, string>} Values an option's value by its key, where it may differ from the default */

const SWITCH_WORDS = new Map([
  ...["on", "", "true", "yes", "1"].map((word) => /** @type {const} */ ([word, "on"])),
  ...["off", "false", "no", "0"].map((word) => /** @type {const} */ ([word, "off"])),
]);

/**
 * Returns a value in its canonical spelling, or nothing if the option does not have it.
 * @param {RoomOption} option
 * @param {string} typed
 */
function readValue(option, typed) {
  if (option.type === "switch") return SWITCH_WORDS.get(typed);
  if (option.type === "choice") return option.choices.find(({ value }) => value === typed)?.value;
  const number = /^[+-]?\d+$/.test(typed) ? Number(typed) : NaN;
  return number >= option.min && number <= option.max ? `${number}` : undefined;
}

/**
 * @param {RoomOption} option
 * @param {OptionsText} text
 */
function describeAllowed(option, text) {
  if (option.type === "number") return text.wholeNumber(option.min, option.max);
  return (option.type === "switch" ? ["on", "off"] : option.choices.map(({ value }) => value)).join(" / ");
}

/**
 * Reads options as people write them. It throws a sentence that says what is wrong.
 * @param {RoomOption[]} declared
 * @param {string} typed
 * @param {OptionsText} text
 */
export function readOptions(declared, typed, text) {
  const plain = typed.normalize("NFKC").toLowerCase().replaceAll("&amp;", "&").trim().replace(/^\?+/, "");
  /** @type {Values} */
  const values = new Map();
  for (const pair of plain.split(/[&,;、]/).filter((pair) => pair.trim())) {
    const [key, written = ""] = pair.split(/=(.*)/s).map((part) => part.trim());
    const option = declared.find((option) => option.key === key);
    if (!option) throw new Error(text.unknown(key, declared.map((option) => option.key).join(", ")));
    const value = readValue(option, written);
    if (!value) throw new Error(text.wrong(key, written, describeAllowed(option, text)));
    if ((values.get(key) ?? value) !== value) throw new Error(text.twice(key));
    values.set(key, value);
  }
  return values;
}

/**
 * Reads a query that is canonical already, as a room's is.
 * @param {string} query
 * @returns {Values}
 */
export const valuesOf = (query) => new Map(new URLSearchParams(query));

/**
 * Returns the canonical query, which lists only what differs from the defaults.
 * @param {RoomOption[]} declared
 * @param {Values} values
 */
export const writeOptions = (declared, values) =>
  declared
    .filter((option) => (values.get(option.key) ?? option.default) !== option.default)
    .map(({ key }) => `${key}=${values.get(key)}`)
    .join("&");

/**
 * Puts options into words, as in “Laps: 5 · Bots: off”. It lists only those that the query has, unless `isWhole`.
 * @param {RoomOption[]} declared
 * @param {string} query a canonical one
 * @param {{ text: OptionsText, lang: Lang, isWhole?: boolean }} wording
 */
export function describeOptions(declared, query, { text, lang, isWhole = false }) {
  const values = valuesOf(query);
  /** @param {RoomOption} option */
  function describe(option) {
    const value = values.get(option.key) ?? option.default;
    const choice = option.type === "choice" && option.choices.find((choice) => choice.value === value);
    const word = option.type === "switch" ? (value === "on" ? text.on : text.off) : value;
    return text.pair(option.label[lang], choice ? choice.label[lang] : word);
  }
  return declared
    .filter(({ key }) => isWhole || values.has(key))
    .map(describe)
    .join(" · ");
}
