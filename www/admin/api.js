// Calls the relay's admin API, which `docs/admin-api.md` describes.

/** @import { Answers, FromCluster, Text } from "./types.js" */

const TIMEOUT_MS = 15_000;

/** A request that failed. Its status is 0 if the relay gave no answer. */
export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message = "") {
    super(message);
    this.status = status;
  }
}

/** @typedef {ReturnType<typeof createApi>} Api */

/**
 * Returns a client whose closure is the only place that holds the token. The page shares its origin with the games, so
 * their code could read anything that it stored.
 * @param {string} token
 */
export function createApi(token) {
  let clockOffsetMs = 0;

  /**
   * @param {string} method
   * @param {string} path
   * @param {object} [body]
   * @returns {Promise<any>}
   */
  async function request(method, path, body) {
    const response = await fetch(`api/admin/${path}`, {
      method,
      headers: { authorization: `Bearer ${token}` },
      body: body && JSON.stringify(body),
      cache: "no-store",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch(() => null);
    if (!response) throw new ApiError(0);
    const answer = await response.json().catch(() => null);
    // What is not JSON comes from a proxy that could not reach the relay, or that wants a password of its own.
    if (!answer) throw new ApiError(response.ok || response.status >= 500 ? 0 : response.status);
    if (response.status === 401) api.onRefused();
    if (!response.ok) throw new ApiError(response.status, answer.error);
    // The header counts whole seconds, so a small difference says nothing about the clocks.
    const offset = Date.parse(response.headers.get("date") ?? "") - Date.now();
    clockOffsetMs = Math.abs(offset) > 10_000 ? offset : 0;
    return answer;
  }

  const api = {
    /** This is called when the relay refuses the token. */
    onRefused() {},

    /** Returns the time in seconds by the relay's clock, from which the device's may differ. */
    now: () => (Date.now() + clockOffsetMs) / 1000,

    /**
     * @template {keyof Answers} Path
     * @param {Path} path
     * @param {object} [query] whose empty values are left out
     * @returns {Promise<Answers[Path] & FromCluster>}
     */
    get(path, query = {}) {
      const search = `${new URLSearchParams(Object.entries(query).filter(([, value]) => value))}`;
      return request("GET", search ? `${path}?${search}` : path);
    },

    /**
     * @param {string} path
     * @param {object} body
     */
    post: (path, body) => request("POST", path, body),

    /**
     * @param {string} path
     * @param {string | number} id
     */
    delete: (path, id) => request("DELETE", `${path}/${encodeURIComponent(id)}`),
  };
  return api;
}

/**
 * Says why something failed. The relay's own sentence is in English, so it follows one in the page's language.
 * @param {unknown} error
 * @param {Text} text
 */
export function explain(error, { errors }) {
  if (!(error instanceof ApiError)) return error instanceof Error ? error.message : `${error}`;
  if (error.status === 0) return errors.unreachable;
  if (error.status === 401) return errors.wrongToken;
  if (error.status === 429) return errors.guessing;
  const summary = error.status >= 500 ? errors.unable : errors.refused;
  return `${summary} ${error.message || `HTTP ${error.status}`}`;
}
