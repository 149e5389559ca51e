//! The rules of Warpback's five games, each in its own folder and behind its own Cargo feature. They use only the
//! kit's public API, as anyone else's game would. Their views are in the `warpback-views` crate.
//!
//! | Game | Mode | What it demonstrates |
//! |---|---|---|
//! | `sumo` | Mirror | prediction and rollback of colliding bodies; the smallest game, and the one to read first |
//! | `race` | Mirror | levels, and a leaderboard of times |
//! | `bomber` | Turns | turn-based play, and a bot that searches in slices |
//! | `snake` | Nearby | interest management for hundreds of bodies |
//! | `voxel` | Ghost | client-side movement, and a persistent world |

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
