export const untrusted = new WeakSet();
const loads = new Map();
function once({ href }, load) {
const result = loads.get(href) ?? load();
loads.set(href, result);
result.catch(() => loads.delete(href));
return result;
}
async function get(url, read, cache) {
try {
const response = await fetch(url, { cache });
if (!response.ok) throw new Error(`HTTP ${response.status}`);
return await read(response);
} catch (cause) {
throw new Error(`${url}: ${ (cause).message}`, { cause });
}
}
export const getJson = (path, base) => get(new URL(path, base), (response) => response.json(), "no-cache");
export const getBytes = (url) => get(url, async (response) => new Uint8Array(await response.arrayBuffer()));
export function loadWasm(game, locate, progress) {
const script = locate(game.script);
return once(script, async () => {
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
const [module, bytes] = await Promise.all([import(  script.href), wasm]);
await module.default(bytes);
return module;
});
}
export const pickLang = (tag) => (/^ja\b/i.test(tag || navigator.language) ? "ja" : "en");
export const loadText = async (lang) => (await (lang === "ja" ? import("./text/ja.js") : import("./text/en.js"))).default;
export function relayBase(address, base) {
try {
const url = new URL(address.replace(/^ws(s?:\/\/.+?)(\/ws)?$/i, "http$1"), base);
return /^https?:$/.test(url.protocol) ? new URL(url.origin + url.pathname.replace(/\/?$/, "/")) : null;
} catch {
return null;
}
}