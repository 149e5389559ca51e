// Gaps and lateness as `core/src/testing/punctuality.rs` defines them, for clients that are not ours or not in Rust.

import { quantile } from "../peers/harness/statistics.js";

const GAP_MS = 150;
const WINDOW = 200;

/** @param {number[][]} clients for each, the times at which a steady stream's messages arrived, in ms */
export function punctuality(clients) {
  const latenesses = [];
  let [gaps, watchedMs] = [0, 0];
  for (const arrivals of clients) {
    const spanMs = arrivals.at(-1) - arrivals[0];
    watchedMs += spanMs;
    gaps += arrivals.filter((at, index) => at - arrivals[index - 1] > GAP_MS).length;
    // A server's timer may run a little slow, which is no lateness.
    const trips = arrivals.map((at, index) => at - (index * spanMs) / (arrivals.length - 1));
    for (let start = 0; start < trips.length; start += WINDOW) {
      const window = trips.slice(start, start + WINDOW);
      latenesses.push(...window.map((trip) => trip - Math.min(...window)));
    }
  }
  return { gapsPerMinute: (gaps * 60_000) / watchedMs, lateP99Ms: quantile(latenesses, 0.99) };
}
