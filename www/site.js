/** @import { Assets, Lang, Site } from "./wasm.js" */
/** @import { Text } from "./types.js" */

/** The arcade page's folder. */
export const HOME = new URL("./", import.meta.url);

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

/** @returns {Promise<Site>} */
export const loadSite = () => once(HOME, () => getJson("site.json", HOME));

/** @param {string} path @param {URL} base */
export const getBytes = (path, base) => get(new URL(path, base), async (response) => new Uint8Array(await response.arrayBuffer()));

/** @template T @param {Assets} game @param {URL} base @returns {Promise<T>} */
export function loadWasm(game, base) {
  const script = new URL(game.script, base);
  return once(script, async () => {
    // As bytes, because many hosts give wasm the wrong content type.
    const wasm = get(new URL(game.wasm, base), async (response) => {
      const bytes = await response.arrayBuffer();
      if (new TextDecoder().decode(bytes.slice(0, 4)) !== "\0asm") throw new Error("not a wasm file");
      return bytes;
    });
    const [module, bytes] = await Promise.all([import(script.href), wasm]);
    await module.default({ module_or_path: bytes });
    return module;
  });
}

/** @param {string | null | undefined} tag @returns {Lang} */
export const pickLang = (tag) => (/^ja\b/i.test(tag || navigator.language) ? "ja" : "en");

/** @param {Lang} lang @returns {Promise<Text>} */
export const loadText = async (lang) => (await import(`./text/${lang}.js`)).default;

/** A relay's http folder, from its http or socket address; null if it is neither. @param {string} address @param {URL | string} base */
export function relayBase(address, base) {
  try {
    const url = new URL(address.replace(/^ws(s?:\/\/.+?)(\/ws)?$/i, "http$1"), base);
    return /^https?:$/.test(url.protocol) ? new URL(url.origin + url.pathname.replace(/\/?$/, "/")) : null;
  } catch {
    return null;
  }
}
