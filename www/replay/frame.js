// The script of a build, which runs in a sandboxed frame. Like `projector.js`, it imports nothing.
// `relay/src/games/viewer.rs` puts them into one page with a game's wasm, pictures and sounds.

/** @import { ViewerModule } from "./viewer.js" */

/**
 * Joins a projector to the page round the frame.
 * @param {object} modules
 * @param {ViewerModule & { default(wasm: ArrayBuffer, library: unknown): Promise<void> }} modules.game
 * @param {typeof import("./projector.js").project} modules.project
 * @param {typeof import("../media/speaker.js").Speaker} modules.Speaker
 * @param {typeof import("../media/library.js").loadLibrary} modules.loadLibrary
 * @param {string} wasm a `data:` address
 * @param {Record<string, string>} media more of those, by their names
 */
export async function serve({ game, project, Speaker, loadLibrary }, wasm, media) {
  const download = async (/** @type {string} */ address) => (await fetch(address)).arrayBuffer();
  await game.default(await download(wasm), await loadLibrary(media, download));
  const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
  // The frame knows only what its parent has sent it, so it does not matter whose page that is.
  const order = project(game, canvas, (report) => parent.postMessage(report, "*"), Speaker);
  addEventListener("message", ({ source, data }) => source === parent && order(data));
  parent.postMessage({ type: "loaded" }, "*");
}
