import { h } from "../dom.js";

/**
 * Has the browser save a file.
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function download(name, bytes) {
  const link = h("a", { href: URL.createObjectURL(new Blob([bytes])), download: name });
  link.click();
  // The browser may start the download only after the click has returned.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
