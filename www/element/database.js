// IndexedDB, with promises. Each kind of thing has a database of its own, with one store, so that adding a kind does
// not raise the version of a database that an older page on the same origin still opens.

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
export const answer = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/**
 * Returns a function that runs `act` in a transaction on the store, and resolves once that has been written.
 * @param {{ database: string, version: number, store: string }} place
 */
export function transactions({ database: name, version, store }) {
  /**
   * @template T
   * @param {(store: IDBObjectStore) => Promise<T>} act
   * @returns {Promise<T>}
   */
  return async function transact(act) {
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => opening.result.createObjectStore(store);
    const database = await answer(opening);
    const transaction = database.transaction(store, "readwrite");
    database.close();
    const written = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    return (await Promise.all([act(transaction.objectStore(store)), written]))[0];
  };
}
