//! Builds the examples for the browser.

fn main() {
    for game in ["tag", "four", "dots"] {
        warpback_build::wasm(game, game, &[]);
    }
}
