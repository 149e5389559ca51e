// Writes times, sizes and the names of games in the page's language.

/** @import { Lang } from "../wasm.js" */
/** @import { Text } from "./types.js" */
import { SITE } from "../files.js";

export const MINUTE = 60;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
export const YEAR = 365 * DAY;

/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const UNITS = [
  ["year", YEAR],
  ["day", DAY],
  ["hour", HOUR],
  ["minute", MINUTE],
];

/**
 * Rounds a span to its largest unit. One that is nearly a whole unit counts as that, so a fresh ban of a day does not
 * read as 24 hours.
 * @param {number} seconds
 * @returns {[number, Intl.RelativeTimeFormatUnit]}
 */
function inLargestUnit(seconds) {
  const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) >= size * 0.98) ?? ["second", 1];
  return [Math.round(seconds / size), unit];
}

/** @typedef {ReturnType<typeof createFormat>} Format */

/**
 * @param {Lang} lang
 * @param {Text} text
 * @param {() => number} now the relay's time, in seconds
 */
export function createFormat(lang, text, now) {
  // The browser's own variety of the language knows the order of day and month that its user expects.
  const locale = navigator.languages.find((tag) => tag.startsWith(lang)) ?? lang;
  const numbers = new Intl.NumberFormat(locale, { maximumFractionDigits: 1 });
  const relative = new Intl.RelativeTimeFormat(locale);
  const times = new Intl.DateTimeFormat(locale, { timeStyle: "short" });
  const dates = new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "medium" });
  return {
    number: (/** @type {number} */ value) => numbers.format(value),
    time: (/** @type {number} */ at) => times.format(at * 1000),
    date: (/** @type {number} */ at) => dates.format(at * 1000),
    ago: (/** @type {number} */ at) =>
      now() - at < 5 ? text.justNow : relative.format(...inLargestUnit(at - now())),
    ahead: (/** @type {number} */ at) => relative.format(...inLargestUnit(Math.max(at - now(), 1))),
    duration(/** @type {number} */ seconds) {
      const [count, unit] = inLargestUnit(seconds);
      return count.toLocaleString(locale, { style: "unit", unit, unitDisplay: "long" });
    },
    bytes: (/** @type {number} */ bytes) =>
      bytes < 1e6 ? `${numbers.format(Math.ceil(bytes / 1e3))} kB` : `${numbers.format(bytes / 1e6)} MB`,
    game: (/** @type {string} */ name) =>
      SITE.games.find((game) => game.name === name)?.words?.[lang]?.[0] ?? name,
  };
}
