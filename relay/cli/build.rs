//! Builds each game's wasm, and the course importer's, for `games` to embed.

fn main() -> anyhow::Result<()> {
    for game in ["sumo", "snake", "race", "bomber", "voxel"] {
        warpback_build::wasm(game, "warpback-views", &[game])?;
    }
    warpback_build::wasm("course", "warpback-course-web", &[])
}
