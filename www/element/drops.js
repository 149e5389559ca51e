// Catches a file that is dropped on a game, which the browser would otherwise open in place of the page.

/** @import { Drops } from "../types.js" */

/**
 * A file that was dropped on the arcade's front page, until the game that it opens takes it.
 * @type {File | null}
 */
let passedOn = null;

/**
 * Calls `onDrop` with each file that is dropped on `target`, until `signal` aborts.
 * @param {EventTarget} target
 * @param {AbortSignal} signal
 * @param {(file: File) => void} onDrop
 */
function listen(target, signal, onDrop) {
  /** @param {Event} event */
  function handle(event) {
    const { dataTransfer } = /** @type {DragEvent} */ (event);
    if (!dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "drop" && dataTransfer.files[0]) onDrop(dataTransfer.files[0]);
  }
  for (const type of ["dragover", "drop"]) target.addEventListener(type, handle, { signal });
}

/**
 * Starts to catch files at once, and holds the last one until the game has loaded and asks for it.
 * @param {EventTarget} target the whole of the arcade's page, or only the game on a page of someone else's
 * @param {AbortSignal} signal
 * @returns {Drops}
 */
export function catchDrops(target, signal) {
  /** @type {Drops} */
  const drops = { file: passedOn, onDrop: null };
  passedOn = null;
  listen(target, signal, (file) => {
    drops.file = file;
    drops.onDrop?.();
  });
  return drops;
}

/**
 * Has a file that is dropped on the front page open the game that can read it.
 * @param {AbortSignal} signal
 * @param {() => void} openGame
 */
export function passDropsOn(signal, openGame) {
  listen(document, signal, (file) => {
    passedOn = file;
    openGame();
  });
}
