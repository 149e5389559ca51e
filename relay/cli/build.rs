//! Builds each game's wasm, for `main` to embed.

fn main() -> anyhow::Result<()> {
    for game in ["sumo"] {
        warpback_build::wasm(game, "warpback-views", &[game])?;
    }
    Ok(())
}
