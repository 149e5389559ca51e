// Keeps ghosts in IndexedDB: the player's best lap on each level, and the ghost that they last chose there.

/** @import { StoredGhost } from "../types.js" */
import { answer, transactions } from "./database.js";

const VERSION = 1;
/** Past this many, the one that was stored longest ago is forgotten. */
const MAX_GHOSTS = 200;

const transact = transactions({ database: "warpback-ghosts", version: 1, store: "ghosts" });

/**
 * What this page has written, which is all that there is in a sandboxed frame.
 * @type {Map<string, StoredGhost>}
 */
const memory = new Map();

/**
 * @param {string} key
 * @returns {Promise<StoredGhost | null>}
 */
export async function readGhost(key) {
  const found = await transact((store) => answer(store.get(key))).catch(() => null);
  const stored = found?.v === VERSION ? found : null;
  // Another tab may have set a better lap since this one wrote.
  const own = memory.get(key) ?? null;
  return stored && stored.at > (own?.at ?? 0) ? stored : own;
}

/**
 * @param {string} key
 * @param {Omit<StoredGhost, "v" | "at">} ghost
 */
export async function writeGhost(key, ghost) {
  const stored = { ...ghost, v: VERSION, at: Date.now() };
  memory.delete(key);
  memory.set(key, stored);
  if (memory.size > MAX_GHOSTS) memory.delete([...memory.keys()][0]);
  await transact(async (store) => {
    store.put(stored, key);
    if ((await answer(store.count())) <= MAX_GHOSTS) return;
    const [keys, all] = await Promise.all([answer(store.getAllKeys()), answer(store.getAll())]);
    const times = all.map(({ at }) => at);
    store.delete(keys[times.indexOf(Math.min(...times))]);
  }).catch(() => {});
}
