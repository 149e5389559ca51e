//! Builds each game's wasm, and those that make race courses, for `games` to embed.

fn main() {
    for game in ["sumo", "snake", "race", "bomber", "voxel"] {
        warpback_build::wasm(game, "warpback-views", &[game]);
    }
    for part in ["files", "svg", "pad"] {
        warpback_build::module(&format!("course_{part}"), "warpback-course-web", &[part]);
    }
}
