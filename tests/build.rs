//! Builds the wasm of the parity match and of two releases of one small game, in the same way as the real games' wasm.

fn main() {
    warpback_build::wasm("first", "warpback-versions", &[]);
    warpback_build::wasm("second", "warpback-versions", &["second"]);
    warpback_build::module("parity", "warpback-parity", &[]);
}
