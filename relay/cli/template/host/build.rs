//! Builds the game for the browser.

fn main() {
    warpback_build::wasm("game", "game", &[]);
}
