// Fetches the site's files: data, games, and the parts of the page that come later.

/** @import { Assets, GameEntry, GameModule, Site } from "../wasm.js" */
import { SITE, locate } from "../files.js";
import { LOAD_AGAIN_MS, answers, sleep } from "./retry.js";

/** @type {Map<string, Promise<any>>} */
const loads = new Map();

/**
 * Shares a load between elements, and forgets one that fails.
 * @template T
 * @param {URL} url
 * @param {() => Promise<T>} load
 * @returns {Promise<T>}
 */
function once({ href }, load) {
  const result = loads.get(href) ?? load();
  loads.set(href, result);
  result.catch(() => loads.delete(href));
  return result;
}

/**
 * Fetches and reads a file; any fault names the URL.
 * @template T
 * @param {URL} url
 * @param {(response: Response) => Promise<T>} read
 * @param {RequestInit} [options]
 */
async function get(url, read, options) {
  try {
    const response = await fetch(url, options);
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return await read(response);
  } catch (cause) {
    throw new Error(`${url}: ${/** @type {Error} */ (cause).message}`, { cause });
  }
}

/**
 * A relay that requires tickets says nothing of its rooms without one.
 * @param {string | null} ticket
 * @returns {Record<string, string>}
 */
export const ticketHeaders = (ticket) => (ticket ? { authorization: `Bearer ${ticket}` } : {});

/**
 * @param {string} path
 * @param {URL} base
 * @param {string | null} [ticket]
 */
export const getJson = (path, base, ticket = null) =>
  get(new URL(path, base), (response) => response.json(), {
    cache: "no-cache",
    headers: ticketHeaders(ticket),
  });

/** @param {URL} url */
export const getBytes = (url) => get(url, async (response) => new Uint8Array(await response.arrayBuffer()));

/**
 * @template T
 * @param {Assets} game
 * @param {(path: string) => URL} locate
 * @param {(fraction: number) => void} [progress]
 * @returns {Promise<T>}
 */
export function loadWasm(game, locate, progress) {
  const script = locate(game.script);
  return once(script, async () => {
    let size = 0;
    const download = (/** @type {string} */ path) =>
      get(locate(path), async ({ body }) => {
        const counter = new TransformStream({
          transform(chunk, out) {
            progress?.((size += chunk.length) / game.bytes);
            out.enqueue(chunk);
          },
        });
        const bytes = await new Response(body?.pipeThrough(counter)).arrayBuffer();
        if (path === game.wasm && new TextDecoder().decode(bytes.slice(0, 4)) !== "\0asm")
          throw new Error("not a wasm file");
        return bytes;
      });
    const { media } = game;
    const [module, bytes, library] = await Promise.all([
      import(/* @vite-ignore */ /* webpackIgnore: true */ script.href),
      // As bytes, because many hosts give wasm the wrong content type.
      download(game.wasm),
      media && import("../media/library.js").then(({ loadLibrary }) => loadLibrary(media, download)),
    ]);
    await module.default(bytes, library);
    return module;
  });
}

/**
 * Loads a game as a relay has it. It rejects if the relay does not offer it behind this page's contract.
 * @param {string} name
 * @param {URL} relay
 * @returns {Promise<{ game: GameModule, entry: GameEntry }>}
 */
export async function loadRelaysGame(name, relay) {
  /** @type {Site & { games_by_abi?: Record<number, GameEntry[]> }} */
  const theirs = await getJson("site.json", relay);
  const entry = theirs.games_by_abi?.[SITE.abi]?.find((game) => game.name === name);
  if (!entry) throw new Error(`${relay} has no ${name} for this page`);
  return { game: await loadWasm(entry, (path) => new URL(path, relay)), entry };
}

/**
 * Waits until the site can be reached. Call it before importing a part of the page that comes later: a browser
 * remembers a module that has failed to load, and will not try it again until the page is reloaded.
 * @param {() => boolean} keepWaiting asked after each failure
 * @returns {Promise<boolean>} false if `keepWaiting` gave up
 */
export async function reachSite(keepWaiting) {
  while (!(await answers(locate("warpback.css")))) {
    if (!keepWaiting()) return false;
    await sleep(LOAD_AGAIN_MS);
  }
  return true;
}

/**
 * Imports a part of the page that comes later, once the site can be reached. It rejects if `signal` aborts first.
 * @template T
 * @param {AbortSignal} signal
 * @param {() => Promise<T>} load
 */
export async function whenReached(signal, load) {
  await reachSite(() => !signal.aborted);
  const module = signal.aborted || (await load());
  signal.throwIfAborted();
  return /** @type {T} */ (module);
}
