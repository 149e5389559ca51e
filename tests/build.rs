//! Builds the parity match and two releases of one game for the browser, the same way as the games.

fn main() {
    warpback_build::wasm("first", "warpback-versions", &[]);
    warpback_build::wasm("second", "warpback-versions", &["second"]);
    warpback_build::module("parity", "warpback-parity");
}
