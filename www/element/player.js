// Who the player is to a relay: a guest with a secret, or the bearer of a ticket from the embedding site.

import { record } from "./storage.js";

/** Returns 192 unguessable bits, as text. */
export const newSecret = () => crypto.getRandomValues(new Uint32Array(6)).join();

/**
 * Returns the secret from which a relay derives this browser's guest id, and makes it on first use. Each relay's address
 * has its own, so a relay that a link names never learns another's.
 * @param {string} relay the relay's http folder
 */
export function secretFor(relay) {
  const stored = record("player", relay);
  if (!stored.read().secret) stored.write({ secret: newSecret() });
  return stored.read().secret;
}

/**
 * Reads a ticket without checking it, which only the relay can do. One that cannot be read says nothing.
 * @param {string | null} ticket
 * @returns {{ sub?: unknown, name?: unknown, role?: unknown, game?: unknown, room?: unknown }}
 */
export function claimsOf(ticket) {
  try {
    const payload = atob(`${ticket}`.split(".")[1].replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = Uint8Array.from(payload, (character) => character.charCodeAt(0));
    return { ...JSON.parse(new TextDecoder().decode(bytes)) };
  } catch {
    return {};
  }
}

/**
 * Returns the only room that a ticket admits to, if it names one.
 * @param {string | null} ticket
 */
export function roomOf(ticket) {
  const { room } = claimsOf(ticket);
  return typeof room === "string" ? room : null;
}

/**
 * Whether an id comes from a ticket.
 * @param {string | null} player
 */
export const isVerified = (player) => !!player?.startsWith("t-");
