//! Builds the examples for the browser.

fn main() {
    for game in ["tag", "four", "dots", "shooter"] {
        warpback_build::wasm(game, game, &[]);
    }
}
