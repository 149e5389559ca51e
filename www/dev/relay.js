// The routes that only the relay of the `dev` command has.

/** @import { Build, Status } from "./types.js" */

/** A new relay is up within a moment, so it is asked for often at first. */
const [QUICK_TRIES, QUICK_MS, SLOW_MS] = [80, 25, 500];

/**
 * @param {string} route
 * @param {"GET" | "POST"} method
 */
async function ask(route, method, seen = "") {
  const response = await fetch(`dev/${route}`, { method, headers: { "warpback-seen": seen } });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * Starts a new match in the same seats: in every room, or only in those whose state is `unfit` for the new rules.
 * @param {"new-match" | "unfit"} route
 */
export const startMatches = (route) => ask(route, "POST").catch(() => {});

/**
 * Passes on each new status, for ever, with the build if the relay is another than before.
 * @param {(status: Status, build: Build | null) => Promise<void>} onStatus
 * @param {() => void} onLost
 */
export async function follow(onStatus, onLost) {
  /** @type {Status | null} */
  let last = null;
  for (let failures = 0; ;) {
    try {
      /** @type {Status} */
      const status = await (await ask("status", "GET", failures ? "" : last?.version)).json();
      const build = status.relay === last?.relay ? null : await (await fetch("dev-build.json")).json();
      [last, failures] = [status, 0];
      await onStatus(status, build);
    } catch {
      if (++failures === QUICK_TRIES) onLost();
      await new Promise((resolve) => setTimeout(resolve, failures < QUICK_TRIES ? QUICK_MS : SLOW_MS));
    }
  }
}
