// The script of a build, which runs in a sandboxed frame. Like `projector.js`, it imports nothing.
// `relay/src/games/viewer.rs` puts the two into one page with a game's wasm.

/** @import { ViewerModule } from "./viewer.js" */

/**
 * Joins a projector to the page round the frame.
 * @param {ViewerModule & { default(wasm: ArrayBuffer): Promise<void> }} game
 * @param {typeof import("./projector.js").project} project
 * @param {string} wasm a `data:` address
 */
export async function serve(game, project, wasm) {
  await game.default(await (await fetch(wasm)).arrayBuffer());
  const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
  // The frame knows only what its parent has sent it, so it does not matter whose page that is.
  const order = project(game, canvas, (report) => parent.postMessage(report, "*"));
  addEventListener("message", ({ source, data }) => source === parent && order(data));
  parent.postMessage({ type: "loaded" }, "*");
}
