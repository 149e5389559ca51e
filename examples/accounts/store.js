// The club's members and results, in one JSON file. A real site has a database for this.

import { randomBytes, randomUUID, scrypt, timingSafeEqual } from "node:crypto";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";

/** @typedef {{ id: string, name: string, salt: string, hash: string }} User */
/** @typedef {{ id: string, players: { subject: string | null, name: string, place: number }[] }} Result */

const MAX_NAME = 16;
const MAX_RESULTS = 1000;

/** @type {(password: string, salt: string, bytes: number) => Promise<Buffer>} */
const hashPassword = promisify(scrypt);

export class Store {
  #path;
  /** @type {{ v: 1, cookieSecret: string, users: User[], results: Result[] }} */
  #data;

  /** @param {string} path */
  constructor(path) {
    this.#path = path;
    this.#data = existsSync(path)
      ? JSON.parse(readFileSync(path, "utf8"))
      : { v: 1, cookieSecret: randomBytes(32).toString("hex"), users: [], results: [] };
  }

  get cookieSecret() {
    return this.#data.cookieSecret;
  }

  /** The newest is first. */
  get results() {
    return this.#data.results;
  }

  /** @param {string | undefined} id */
  user(id) {
    return this.#data.users.find((user) => user.id === id);
  }

  /**
   * Returns the member who has this name and password. A name that is new joins the club.
   * @param {string} typed
   * @param {string} password
   */
  async logIn(typed, password) {
    const name = typed.trim().slice(0, MAX_NAME);
    if (!name || !password) return null;
    const salt = randomBytes(16).toString("hex");
    const hash = (await hashPassword(password, salt, 32)).toString("hex");
    const known = this.#data.users.find((user) => user.name === name);
    if (known) {
      const given = await hashPassword(password, known.salt, 32);
      return timingSafeEqual(given, Buffer.from(known.hash, "hex")) ? known : null;
    }
    const user = { id: randomUUID(), name, salt, hash };
    this.#data.users.push(user);
    this.#save();
    return user;
  }

  /**
   * The relay posts a result again if it did not get the answer, so one that is here already is ignored.
   * @param {Result} result
   */
  addResult(result) {
    if (this.#data.results.some(({ id }) => id === result.id)) return;
    this.#data.results = [result, ...this.#data.results].slice(0, MAX_RESULTS);
    this.#save();
  }

  #save() {
    writeFileSync(`${this.#path}.new`, JSON.stringify(this.#data), { mode: 0o600 });
    renameSync(`${this.#path}.new`, this.#path);
  }
}
