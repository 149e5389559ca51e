/** A hand cannot start a move of this many pixels from nothing in one event. */
const SPIKE_PIXELS = 150;
/** A real flick is at most this many times the move before it. */
const MOST_GROWTH = 4;
/** A move that is older than this says nothing of the next. */
const FORGET_MS = 100;

/**
 * Some browsers report one huge move of a locked mouse now and then. The function that this returns tells those from a
 * fast flick, which builds up over several events.
 */
export function spikeFilter() {
  let last = { pixels: 0, timeStamp: 0 };
  /** @param {Pick<MouseEvent, "movementX" | "movementY" | "timeStamp">} event */
  return function isSpike({ movementX, movementY, timeStamp }) {
    const before = timeStamp - last.timeStamp < FORGET_MS ? last.pixels : 0;
    const pixels = Math.hypot(movementX, movementY);
    last = { pixels, timeStamp };
    return pixels > Math.max(SPIKE_PIXELS, before * MOST_GROWTH);
  };
}
