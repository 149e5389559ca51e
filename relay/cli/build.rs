//! Builds each game's wasm, for `games` to embed.

fn main() -> anyhow::Result<()> {
    ["sumo", "snake", "voxel"]
        .into_iter()
        .try_for_each(|game| warpback_build::wasm(game, "warpback-views", &[game]))
}
