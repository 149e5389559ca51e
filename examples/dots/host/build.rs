//! Builds the game for the browser.

fn main() -> anyhow::Result<()> {
    warpback_build::wasm("dots", "dots", &[])
}
