// Puts a new build of the games, or one new picture or sound, in the place of the old.

/** @import { Build } from "./types.js" */
import { SITE, locate } from "../files.js";
import { libraries } from "../media/library.js";
import { OPTIONS } from "../room-options.js";

/**
 * Has every later visit load this build.
 * @param {Build} build
 */
export function adopt({ games, options }) {
  // A browser never frees a module, and so neither the library that it was given.
  for (const { media } of SITE.games) if (media) libraries.get(media)?.clear();
  SITE.games = games;
  Object.assign(OPTIONS, options);
}

/** Has every later visit start its game's wasm afresh, which a browser does only for a script with another address. */
export function forgetWasm() {
  SITE.games = SITE.games.map((game) => ({ ...game, script: `${game.script}?again` }));
}

/**
 * Has an element start another visit, which takes the seat of the last one.
 * @param {HTMLElement} element
 */
export function visitAgain(element) {
  // A change to an attribute starts one, even if it is undone at once.
  const lang = element.lang;
  element.lang = "";
  element.lang = lang;
}

/**
 * Fetches a picture or a sound again, if a game that has it is loaded. It rejects if a picture is broken.
 * @param {string} name
 */
export async function swap(name) {
  const media = SITE.games.find(({ media }) => media?.[name])?.media;
  const library = media && libraries.get(media);
  if (library) await library.add(name, await (await fetch(locate(media[name]))).arrayBuffer());
}
