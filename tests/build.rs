//! Builds the parity match for the browser, the same way as the games.

fn main() -> anyhow::Result<()> {
    warpback_build::wasm("parity", "warpback-parity", &[])
}
