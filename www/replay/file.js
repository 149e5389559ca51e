// Gets a replay's bytes, and reads as much of them as it takes to choose the code that can run them.
// `core/src/protocol/replay_file.rs` has the format.

/** @import { ReplaySource } from "../types.js" */

const MAGIC = "WARPPLAY";
const MAX_BYTES = 8 << 20;
const DOWNLOAD_TIMEOUT_MS = 30_000;

export const EXTENSION = ".warpreplay";

/** Why a replay cannot be shown. Its `message` is a key of `refusals` in `text/en/replay.js`. */
export class Refusal extends Error {}

/**
 * Whether a text has the shape of a replay's id or a build's hash.
 * @param {unknown} text
 * @returns {text is string}
 */
export const isId = (text) => typeof text === "string" && /^[\da-f]{32}$/.test(text);

/**
 * Reads a stream, but gives up soon after it has more than a replay may.
 * @param {ReadableStream<Uint8Array<ArrayBuffer>>} stream
 */
async function readAll(stream) {
  const [reader, chunks] = [stream.getReader(), /** @type {Uint8Array<ArrayBuffer>[]} */ ([])];
  for (let size = 0; size <= MAX_BYTES;) {
    const { done, value } = await reader.read();
    if (done) break;
    chunks.push(value);
    size += value.length;
  }
  reader.cancel().catch(() => {});
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

/**
 * @param {string} address an id, or the address of a file
 * @param {URL | null} relay
 */
async function download(address, relay) {
  if (isId(address) && !relay) throw new Refusal("no_relay");
  const url = isId(address) ? `${relay}api/replays/${address}` : address;
  const response = await fetch(url, { signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS) });
  if (response.status === 404) throw new Refusal(isId(address) ? "gone" : "not_found");
  if (!response.ok || !response.body) throw new Refusal("unreachable");
  return readAll(response.body);
}

/**
 * @param {ReplaySource} source
 * @param {URL | null} relay
 * @returns {Promise<{ bytes: Uint8Array<ArrayBuffer>, game: string, build: string }>}
 */
export async function loadReplay(source, relay) {
  const reading = typeof source === "string" ? download(source, relay) : readAll(source.stream());
  const bytes = await reading.catch((error) => {
    throw error instanceof Refusal
      ? error
      : new Refusal(source instanceof Blob ? "unreadable" : "unreachable");
  });
  const textAt = (/** @type {number} */ start, /** @type {number} */ length) =>
    new TextDecoder().decode(bytes.subarray(start, start + length));
  if (textAt(0, MAGIC.length) !== MAGIC) throw new Refusal("not_a_replay");
  if (bytes.length > MAX_BYTES) throw new Refusal("too_large");
  // The version comes next, and then the game and the build, each after a byte that gives its length.
  const gameAt = MAGIC.length + 1;
  const buildAt = gameAt + 1 + bytes[gameAt];
  const game = textAt(gameAt + 1, bytes[gameAt]);
  if (!/^[a-z\d-]{1,32}$/.test(game) || buildAt >= bytes.length) throw new Refusal("damaged");
  return { bytes, game, build: textAt(buildAt + 1, bytes[buildAt]) };
}
