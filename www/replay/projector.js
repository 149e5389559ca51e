// Runs a replay on a canvas: it checks the whole of it, and then draws whatever it is told to.
//
// This imports nothing, because a relay keeps a copy of it in each build. It may be in the page or in a sandboxed frame,
// so it deals only in messages.

/** @import { ReplayViewer, ViewerModule } from "./viewer.js" */
/** @import { Order, Report } from "./messages.js" */

/** The check runs in slices of this length, so that the page goes on answering. */
const SLICE_MS = 25;
const TICKS_PER_CALL = 16;
/** An hour of a real match takes a few seconds. A file that has been tampered with may take for ever. */
const MAX_CHECK_MS = 60_000;

/**
 * @param {ViewerModule} game
 * @param {HTMLCanvasElement} canvas
 * @param {(report: Report) => void} report
 * @param {typeof import("../media/speaker.js").Speaker} Speaker
 * @returns {(order: Order) => void} takes `open` first
 */
export function project(game, canvas, report, Speaker) {
  /** @type {ReplayViewer | null} */
  let viewer = null;
  let [speed, frame, timer, lastFrameAt] = [0, 0, 0, 0];
  let [toldTick, toldSeats] = [-1, ""];

  /** @type {InstanceType<Speaker> | null} */
  let speaker = null;

  /** @param {boolean} isOn */
  function switchSound(isOn) {
    if (!viewer) return;
    if (isOn && "AudioContext" in self) viewer.set_speaker((speaker ??= new Speaker(new AudioContext())));
    speaker?.switch(isOn);
  }

  function halt() {
    speaker?.context.close();
    speaker = null;
    cancelAnimationFrame(frame);
    clearTimeout(timer);
    viewer = null;
  }

  /** @param {() => void} work which may run the rules on a state that makes them panic */
  function guarded(work) {
    try {
      work();
    } catch (error) {
      // A viewer that has panicked cannot be freed, so it is only let go of.
      halt();
      report({ type: "failed", reason: typeof error === "string" ? error : "crashed" });
    }
  }

  /**
   * @param {ReplayViewer} open
   * @param {Extract<Order, { type: "open" }>} order
   * @param {number} spentMs
   */
  function check(open, order, spentMs) {
    const began = performance.now();
    let share = 0;
    while (share < 1 && performance.now() - began < SLICE_MS) share = open.index(TICKS_PER_CALL);
    spentMs += performance.now() - began;
    if (share < 1) {
      if (spentMs > MAX_CHECK_MS) throw "too_slow";
      report({ type: "progress", share });
      timer = setTimeout(() => guarded(() => check(open, order, spentMs)));
      return;
    }
    const summary = open.summary();
    open.seek(summary.cue);
    frame = requestAnimationFrame(draw);
    report({ type: "ready", summary, about: game.about(order.lang) });
  }

  /** @param {number} now */
  function draw(now) {
    frame = requestAnimationFrame(draw);
    guarded(() => {
      if (!viewer) return;
      const tick = viewer.frame((now - (lastFrameAt || now)) / 1000, speed);
      lastFrameAt = now;
      if (tick === toldTick) return;
      toldTick = tick;
      const seats = viewer.seats();
      if (toldSeats !== (toldSeats = JSON.stringify(seats))) report({ type: "seats", seats });
      report({ type: "at", tick });
    });
  }

  return (order) =>
    guarded(() => {
      if (order.type === "open") {
        viewer = game.ReplayViewer.open(order.file, order, canvas);
        check(viewer, order, 0);
      }
      if (order.type === "speed") speed = order.speed;
      if (order.type === "seek") viewer?.seek(order.tick);
      if (order.type === "follow") viewer?.follow(order.seat ?? undefined);
      if (order.type === "sound") switchSound(order.on);
      if (order.type === "close") {
        viewer?.free();
        halt();
      }
    });
}
