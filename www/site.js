/** @import { Assets, Lang } from "./wasm.js" */
/** @import { Text } from "./types.js" */

/** Elements whose relay came from a link: the arcade page's private word to the element. @type {WeakSet<Element>} */
export const untrusted = new WeakSet();

/** @type {Map<string, Promise<any>>} */
const loads = new Map();

/** Shares a load between elements, and forgets one that fails.
 * @template T @param {URL} url @param {() => Promise<T>} load @returns {Promise<T>} */
function once({ href }, load) {
  const result = loads.get(href) ?? load();
  loads.set(href, result);
  result.catch(() => loads.delete(href));
  return result;
}

/** Fetches and reads a file; any fault names the URL.
 * @template T @param {URL} url @param {(response: Response) => Promise<T>} read @param {RequestCache} [cache] */
async function get(url, read, cache) {
  try {
    const response = await fetch(url, { cache });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return await read(response);
  } catch (cause) {
    throw new Error(`${url}: ${/** @type {Error} */ (cause).message}`, { cause });
  }
}

/** @param {string} path @param {URL} base */
export const getJson = (path, base) => get(new URL(path, base), (response) => response.json(), "no-cache");

/** @param {URL} url */
export const getBytes = (url) => get(url, async (response) => new Uint8Array(await response.arrayBuffer()));

/** @template T @param {Assets} game @param {(path: string) => URL} locate @param {(fraction: number) => void} [progress] @returns {Promise<T>} */
export function loadWasm(game, locate, progress) {
  const script = locate(game.script);
  return once(script, async () => {
    // As bytes, because many hosts give wasm the wrong content type.
    const wasm = get(locate(game.wasm), async ({ body }) => {
      let size = 0;
      const counter = new TransformStream({
        transform(chunk, out) {
          progress?.((size += chunk.length) / game.bytes);
          out.enqueue(chunk);
        },
      });
      const bytes = await new Response(body?.pipeThrough(counter)).arrayBuffer();
      if (new TextDecoder().decode(bytes.slice(0, 4)) !== "\0asm") throw new Error("not a wasm file");
      return bytes;
    });
    const [module, bytes] = await Promise.all([import(/* @vite-ignore */ /* webpackIgnore: true */ script.href), wasm]);
    await module.default(bytes);
    return module;
  });
}

/** @param {string | null | undefined} tag @returns {Lang} */
export const pickLang = (tag) => (/^ja\b/i.test(tag || navigator.language) ? "ja" : "en");

/** @param {Lang} lang @returns {Promise<Text>} */
export const loadText = async (lang) => (await (lang === "ja" ? import("./text/ja.js") : import("./text/en.js"))).default;

/** A relay's http folder, from its http or socket address; null if it is neither. @param {string} address @param {URL | string} base */
export function relayBase(address, base) {
  try {
    const url = new URL(address.replace(/^ws(s?:\/\/.+?)(\/ws)?$/i, "http$1"), base);
    return /^https?:$/.test(url.protocol) ? new URL(url.origin + url.pathname.replace(/\/?$/, "/")) : null;
  } catch {
    return null;
  }
}
