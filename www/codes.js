import { SITE } from "./files.js";
import { relayBase } from "./site.js";

/** `relay/src/codes.rs` has the same, and says why. */
const ALPHABET = "bcdfghjkmnpqrstvwxz23456789";

/** The code for a new private room, such as k3x-9bq. @returns {string} */
export function newCode() {
  const code = Array.from(crypto.getRandomValues(new Uint32Array(6)), (number) => ALPHABET[number % ALPHABET.length]).join("");
  return /\d/.test(code) && /\D/.test(code) ? `${code.slice(0, 3)}-${code.slice(3)}` : newCode();
}

/** Asks the relay which game a typed code, or a pasted invite link, is for. @param {string} typed @param {URL} relay */
export function askCode(typed, relay) {
  const code = (typed.match(/[?&]room=([^&#]*)/)?.[1] ?? typed).normalize("NFKC").replace(/[^a-z\d]/gi, "");
  return fetch(new URL(`api/rooms/${code || "-"}`, relay)).catch(() => null);
}

/** The address of a room that a relay has told of. A game that this site lacks is played on the page of the relay that has it.
 * @param {{ game: string, room: string, relay?: string }} found @param {(query: Record<string, string>) => string} link
 * @param {Record<string, string>} [more] */
export function roomLink({ game, room, relay }, link, more) {
  const page = relay && !SITE.games.some(({ name }) => name === game) && relayBase(relay, document.baseURI);
  return page ? `${page}?${new URLSearchParams({ game, room, ...more })}` : link({ game, room, ...more });
}
