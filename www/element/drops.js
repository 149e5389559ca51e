// Catches a file that is dropped on a game, which the browser would otherwise open in place of the page.

/** A file that was dropped on the arcade's front page, until the visit that it opens takes it. */
export const passedOn = { file: /** @type {File | null} */ (null) };

/**
 * Calls `onDrop` with each file that is dropped on `target`, until `signal` aborts.
 * @param {EventTarget} target
 * @param {AbortSignal} signal
 * @param {(file: File, isReplay: boolean) => void} onDrop
 */
export function catchDrops(target, signal, onDrop) {
  /** @param {Event} event */
  async function handle(event) {
    const { dataTransfer } = /** @type {DragEvent} */ (event);
    if (!dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    const file = event.type === "drop" && dataTransfer.files[0];
    if (!file) return;
    // A folder can be dropped too, and cannot be read.
    const start = await file
      .slice(0, 8)
      .text()
      .catch(() => "");
    onDrop(file, start === "WARPPLAY" || file.name.endsWith(".warpreplay"));
  }
  for (const type of ["dragover", "drop"]) target.addEventListener(type, handle, { signal });
}
