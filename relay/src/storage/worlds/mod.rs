//! Persistent worlds: the rooms of a game such as voxel, whose state outlasts the room and the relay.

mod admin;
mod file;
mod locations;
mod saver;
mod table;
mod world;

pub use admin::WorldAdmin;
pub use locations::{FolderWorlds, WorldId, WorldLocations};
pub use saver::{OpenWorld, UNUSABLE, WorldSaver};
pub use table::WorldEntry;
pub use world::creators_key;
