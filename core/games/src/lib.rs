//! The rules of Warpback's games, a folder and a feature each. They use the kit's public API alone.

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
