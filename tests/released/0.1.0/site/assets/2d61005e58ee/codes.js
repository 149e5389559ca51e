import { SITE } from "./files.js";
import { relayBase } from "./site.js";
const ALPHABET = "bcdfghjkmnpqrstvwxz23456789";
export function newCode() {
const code = Array.from(crypto.getRandomValues(new Uint32Array(6)), (number) => ALPHABET[number % ALPHABET.length]).join("");
return /\d/.test(code) && /\D/.test(code) ? `${code.slice(0, 3)}-${code.slice(3)}` : newCode();
}
export function askCode(typed, relay) {
const code = (typed.match(/[?&]room=([^&#]*)/)?.[1] ?? typed).normalize("NFKC").replace(/[^a-z\d]/gi, "");
return fetch(new URL(`api/rooms/${code || "-"}`, relay)).catch(() => null);
}
export function roomLink({ game, room, relay }, link, more) {
const page = relay && !SITE.games.some(({ name }) => name === game) && relayBase(relay, document.baseURI);
return page ? `${page}?${new URLSearchParams({ game, room, ...more })}` : link({ game, room, ...more });
}