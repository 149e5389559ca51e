/** @import { HudPart } from "../types.js" */

/** @type {HudPart[]} */
const PARTS = ["status", "tools", "scores", "chat", "help", "notices"];

/** Each mistake is pointed out once, though the attribute is read for every session. */
const warned = new Set();

/**
 * Reads the `hud` attribute: names with spaces or commas between them, in any case, or `none`.
 * @param {string | null} attribute
 * @param {HudPart[]} authors the game's own choice, which holds when there is no attribute
 */
export function pickParts(attribute, authors) {
  if (attribute === null) return new Set(authors);
  const names =
    attribute
      .normalize("NFKC")
      .toLowerCase()
      .match(/[^\s,、]+/g) ?? [];
  const unknown = [...names].filter((name) => name !== "none" && !PARTS.some((part) => part === name));
  if (unknown.length && !warned.has(attribute)) {
    warned.add(attribute);
    console.warn(
      `warpback: the HUD has no part “${unknown[0]}”. Its parts are ${PARTS.join(", ")}; or write none.`,
    );
  }
  return new Set(PARTS.filter((part) => names.some((name) => name === part)));
}
