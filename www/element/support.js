// Checks that a game can run here at all, so that the visitor gets a sentence and not the browser's own error.

const EMPTY_MODULE = [0, 97, 115, 109, 1, 0, 0, 0];
/** A type section that declares one function, which returns a SIMD vector. */
const SIMD_TYPE = [1, 5, 1, 96, 0, 1, 123];

/**
 * The name of the sentence that says what is in the way, if anything is.
 * @returns {"tooOld" | "wasmBarred" | null}
 */
export function findObstacle() {
  const isRecent =
    typeof WebAssembly === "object" &&
    WebAssembly.validate(new Uint8Array([...EMPTY_MODULE, ...SIMD_TYPE])) &&
    "Segmenter" in Intl &&
    CSS.supports("selector(:has(*))") &&
    CSS.supports("color: color-mix(in srgb, red, red)");
  if (!isRecent) return "tooOld";
  try {
    new WebAssembly.Module(new Uint8Array(EMPTY_MODULE));
    return null;
  } catch {
    return "wasmBarred";
  }
}
