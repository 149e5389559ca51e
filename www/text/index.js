// Finds the wording for a language. Each language comes in parts, so that a first visit loads only what it shows.

/** @import { Lang } from "../wasm.js" */

// Bundlers follow an import only if its path is written out.
const PARTS = {
  play: { en: () => import("./en/play.js"), ja: () => import("./ja/play.js") },
  obstacles: { en: () => import("./en/obstacles.js"), ja: () => import("./ja/obstacles.js") },
  arcade: { en: () => import("./en/arcade.js"), ja: () => import("./ja/arcade.js") },
  lobby: { en: () => import("./en/lobby.js"), ja: () => import("./ja/lobby.js") },
  embed: { en: () => import("./en/embed.js"), ja: () => import("./ja/embed.js") },
  world: { en: () => import("./en/world.js"), ja: () => import("./ja/world.js") },
  levels: { en: () => import("./en/levels.js"), ja: () => import("./ja/levels.js") },
  ghosts: { en: () => import("./en/ghosts.js"), ja: () => import("./ja/ghosts.js") },
  replay: { en: () => import("./en/replay.js"), ja: () => import("./ja/replay.js") },
  options: { en: () => import("./en/options.js"), ja: () => import("./ja/options.js") },
  matchLobby: { en: () => import("./en/match-lobby.js"), ja: () => import("./ja/match-lobby.js") },
  panels: { en: () => import("./en/panels.js"), ja: () => import("./ja/panels.js") },
};

/** What must be said even when a language's file is what did not load. */
export const ALWAYS = {
  en: { name: "English", reload: "Reload" },
  ja: { name: "日本語", reload: "再読み込み" },
};

/**
 * @param {string | null | undefined} tag a language tag; by default the browser's
 * @returns {Lang}
 */
export const pickLang = (tag) => (/^ja\b/i.test(tag || navigator.language) ? "ja" : "en");

/**
 * @template {keyof typeof PARTS} Part
 * @param {Part} part
 * @param {Lang} lang
 * @returns {Promise<Awaited<ReturnType<(typeof PARTS)[Part]["en"]>>["default"]>}
 */
export const loadText = async (part, lang) => (await PARTS[part][lang]()).default;
