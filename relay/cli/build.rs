//! Builds each game's wasm, and the course importer's, for `games` to embed.

fn main() {
    for game in ["sumo", "snake", "race", "bomber", "voxel"] {
        warpback_build::wasm(game, "warpback-views", &[game]);
    }
    warpback_build::module("course", "warpback-course-web");
}
