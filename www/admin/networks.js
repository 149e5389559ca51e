// Works out whom a sanction on an address would reach, so that the host can be warned of bystanders.

/** @import { Api } from "./api.js" */

const MOST_CHECKED = 1000;

/**
 * Returns the 32 or 128 bits of an IP address as text, or null if it is not an address.
 * @param {string} address
 */
function bitsOf(address) {
  const binary = (/** @type {number[]} */ parts, /** @type {number} */ width) =>
    parts.map((part) => part.toString(2).padStart(width, "0")).join("");
  if (/^\d+(\.\d+){3}$/.test(address)) {
    const bytes = address.split(".").map(Number);
    return bytes.every((byte) => byte < 256) ? binary(bytes, 8) : null;
  }
  const halves = address.split("::").map((half) => (half ? half.split(":") : []));
  const missing = 8 - halves.flat().length;
  if (halves.length > 2 || (halves.length === 2 ? missing < 1 : missing !== 0)) return null;
  const groups = [...halves[0], ...Array(missing).fill("0"), ...(halves[1] ?? [])];
  if (!groups.every((group) => /^[\da-f]{1,4}$/i.test(group))) return null;
  const words = groups.map((group) => parseInt(group, 16));
  return binary(words, 16);
}

/**
 * Reads an address, or a network such as `192.0.2.0/24`. As on the relay, a lone IPv6 address stands for its /64.
 * @param {string} written
 */
function parseNetwork(written) {
  const [address, length] = written.split("/");
  const bits = bitsOf(address);
  if (!bits || (length !== undefined && !/^\d+$/.test(length))) return null;
  return { width: bits.length, prefix: bits.slice(0, Number(length ?? 64)) };
}

/**
 * Returns text with which every address in a network begins, because the relay searches addresses only as text.
 * @param {{ width: number, prefix: string }} network
 */
function commonStart({ width, prefix }) {
  const values = (/** @type {RegExp} */ group) =>
    [...prefix.matchAll(group)].map(([bits]) => parseInt(bits, 2));
  if (width === 32) return values(/.{8}/g).join(".");
  // A group that is zero may be left out when an address is written.
  const groups = [...values(/.{16}/g), 0];
  return groups
    .slice(0, groups.indexOf(0))
    .map((group) => group.toString(16))
    .join(":");
}

/**
 * Counts the people who are online from an address or a network, other than one player. Returns null if `written` is
 * neither. The count is not exact if the relay had too many people to list, or if part of a cluster did not answer.
 * @param {Api} api
 * @param {string} written
 * @param {string} except a player's id
 */
export async function countOthersAt(api, written, except) {
  const network = parseNetwork(written);
  if (!network) return null;
  const { players, total, unanswered } = await api.get("players", {
    q: commonStart(network),
    limit: MOST_CHECKED,
  });
  const others = players.filter(({ player, address }) => {
    const bits = bitsOf(address.split("/")[0]);
    return player !== except && bits?.length === network.width && bits.startsWith(network.prefix);
  });
  return {
    count: new Set(others.map(({ player }) => player)).size,
    isExact: total <= players.length && !unanswered?.length,
  };
}
