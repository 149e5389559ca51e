//! The views of Warpback's games. Each feature builds one wasm file; they use the kit's public API alone.

#[cfg(feature = "race")]
pub mod race;
#[cfg(feature = "snake")]
pub mod snake;
#[cfg(feature = "sumo")]
pub mod sumo;
#[cfg(feature = "voxel")]
pub mod voxel;

#[cfg(feature = "sumo")]
warpback_web::export!(sumo::SumoView);
#[cfg(all(feature = "snake", not(feature = "sumo")))]
warpback_web::export!(snake::SnakeView);
#[cfg(all(feature = "voxel", not(any(feature = "sumo", feature = "snake"))))]
warpback_web::export!(voxel::VoxelView);
#[cfg(all(feature = "race", not(any(feature = "sumo", feature = "snake", feature = "voxel"))))]
warpback_web::export!(race::RaceView);
