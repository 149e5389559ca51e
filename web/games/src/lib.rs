//! The views of Warpback's games. Each feature builds one wasm file; they use the kit's public API alone.

#[cfg(feature = "bomber")]
pub mod bomber;
#[cfg(feature = "race")]
pub mod race;
#[cfg(feature = "snake")]
pub mod snake;
#[cfg(feature = "sumo")]
pub mod sumo;
#[cfg(feature = "voxel")]
pub mod voxel;

// A wasm file plays one game. Linters turn every feature on at once, and then the first wins.
cfg_select! {
    feature = "sumo" => { warpback_web::export!(sumo::SumoView); }
    feature = "snake" => { warpback_web::export!(snake::SnakeView); }
    feature = "race" => { warpback_web::export!(race::RaceView); }
    feature = "bomber" => { warpback_web::export!(bomber::BomberView); }
    feature = "voxel" => { warpback_web::export!(voxel::VoxelView); }
    _ => {}
}
