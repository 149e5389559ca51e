/** @import { Part } from "../wasm.js" */
import { answer, transactions } from "./database.js";

const transact = transactions({ database: "warpback", version: 1, store: "worlds" });

/** What IndexedDB refused, by world: it lasts until the page goes. @type {Map<string, Map<number, Part[1]>>} */
const memory = new Map();

/** @param {string} game @param {string} room */
const partsOf = (game, room) => IDBKeyRange.bound([game, room, 0], [game, room, Infinity]);

/**
 * Asks the browser not to clear the storage when it is short of space. Firefox asks its user, so this waits until
 * there is something to lose.
 */
const askToKeep = () => navigator.storage?.persist?.().catch(() => {});

/** @param {IDBObjectStore} store @param {string} game */
async function namesIn(store, game) {
  const keys = await answer(store.getAllKeys(IDBKeyRange.bound([game], [game, []])));
  const ofParts = /** @type {[string, string, number | string][]} */ (keys).filter(
    ([, , part]) => part !== "holder",
  );
  return [...new Set(ofParts.map(([, room]) => room))];
}

/**
 * Lists the names of a game's worlds, with any that storage has refused.
 * @param {string} game
 */
export async function listOfflineWorlds(game) {
  const stored = await transact((store) => namesIn(store, game)).catch(() => []);
  const inMemory = [...memory].filter(([, parts]) => parts.size).map(([id]) => JSON.parse(id));
  return [...new Set([...stored, ...inMemory.filter(([of]) => of === game).map(([, room]) => `${room}`)])];
}

/**
 * Returns a world as it is now.
 * @param {string} game @param {string} room
 * @returns {Promise<Part[]>}
 */
export async function readOfflineWorld(game, room) {
  const stored = await transact((store) => answer(store.getAll(partsOf(game, room)))).catch(() => []);
  return [...new Map([...stored, ...(memory.get(JSON.stringify([game, room])) ?? [])])];
}

/**
 * Stores a world from a file, and returns its name. That has a number added if it is taken, so nothing is written over.
 * @param {string} game @param {string} wanted @param {Part[]} parts
 */
export function addOfflineWorld(game, wanted, parts) {
  askToKeep();
  return transact(async (store) => {
    const taken = await namesIn(store, game);
    let room = wanted;
    for (let number = 2; taken.includes(room); number++) room = `${wanted} ${number}`;
    for (const [key, bytes] of parts) store.put([key, Uint8Array.from(bytes)], [game, room, key]);
    return room;
  });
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
  const stored = await transact(async (store) => {
    if (playing) store.put(holder, holderKey);
    return /** @type {Part[]} */ (await answer(store.getAll(partsOf(game, room))));
  }).catch(() => void tell.refused());
  const unsaved = memory.get(id) ?? new Map();
  memory.set(id, unsaved);

  // A new world's first save is of the world as it was made, and only the next holds something that was built.
  let savesUntilBuilt = stored?.length ? 1 : 2;

  /** @param {Part[]} parts */
  async function save(parts) {
    if (!playing) return;
    if (--savesUntilBuilt === 0) askToKeep();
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
