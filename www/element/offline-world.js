/** @import { Part } from "../wasm.js" */

const VERSION = 1;
const STORE = "worlds";

/** What IndexedDB refused, by world: it lasts until the page goes. @type {Map<string, Map<number, Part[1]>>} */
const memory = new Map();

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const answer = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @template T @param {(store: IDBObjectStore) => Promise<T>} act @returns {Promise<T>} once it is written */
async function transact(act) {
  const opening = indexedDB.open("warpback", VERSION);
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  const database = await answer(opening);
  const transaction = database.transaction(STORE, "readwrite");
  database.close();
  const written = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  return (await Promise.all([act(transaction.objectStore(STORE)), written]))[0];
}

/**
 * Opens a world that is kept in this browser. The last tab to play in it holds it, and no other writes to it.
 * @param {string} game @param {string} room @param {boolean} playing a spectator changes nothing
 * @param {{ refused(): void, taken(): void }} tell
 */
export async function openOfflineWorld(game, room, playing, tell) {
  const id = JSON.stringify([game, room]);
  const holder = Math.random();
  const holderKey = [game, room, "holder"];
  const range = () => IDBKeyRange.bound([game, room, 0], [game, room, Infinity]);
  const stored = await transact(async (store) => {
    if (playing) store.put(holder, holderKey);
    return /** @type {Part[]} */ (await answer(store.getAll(range())));
  }).catch(() => void tell.refused());
  const unsaved = memory.get(id) ?? new Map();
  memory.set(id, unsaved);

  /** @param {Part[]} parts */
  async function save(parts) {
    if (!playing) return;
    for (const [key, bytes] of parts) unsaved.set(key, Uint8Array.from(bytes));
    // Parts of another world must never be mixed into one that could not be read.
    if (!stored) return;
    const writing = [...unsaved];
    try {
      await transact(async (store) => {
        if ((await answer(store.get(holderKey))) !== holder) return tell.taken();
        for (const part of writing) store.put(part, [game, room, part[0]]);
      });
      for (const [key, bytes] of writing) if (unsaved.get(key) === bytes) unsaved.delete(key);
    } catch {
      tell.refused();
    }
  }
  // A world that began in memory has its own seed, and gives way to a stored one.
  if (stored?.length && unsaved.has(stored[0][0])) unsaved.clear();
  return { parts: [...new Map([...(stored ?? []), ...unsaved])], save };
}
