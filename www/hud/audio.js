/** @import { Context } from "../types.js" */
/** @import { Speaker } from "../media/speaker.js" */
import { whenReached } from "../element/load.js";

/**
 * Switches a visit's sound on and off. What makes the sounds is loaded when they may first be heard.
 * @param {Pick<Context, "session" | "signal">} visit
 */
export function createAudio({ session, signal }) {
  /** @type {Speaker | null} */
  let speaker = null;
  /** @type {AudioContext | null} */
  let context = null;
  let isWanted = false;
  signal.addEventListener("abort", () => context?.close());

  function apply() {
    speaker?.switch(isWanted);
    if (speaker) session()?.set_speaker(speaker);
  }

  async function load() {
    // Safari lets a context play only if it was made or resumed during the gesture itself.
    context = new AudioContext();
    const { Speaker } = await whenReached(signal, () => import("../media/speaker.js"));
    speaker = new Speaker(context);
    apply();
  }

  return {
    /** @param {boolean} isOn */
    switch(isOn) {
      isWanted = isOn;
      if (isOn && !context) load().catch(() => {});
      apply();
    },
    /** Ends the music of a session that is over. */
    hush: () => speaker?.hush(),
  };
}
