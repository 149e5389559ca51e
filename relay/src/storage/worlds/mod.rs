//! Persistent worlds: the rooms of a game such as voxel, whose state outlasts the room and the relay.

mod admin;
mod file;
mod history;
mod locations;
mod open_world;
mod saver;
mod space;
mod table;
mod world;

pub use admin::{Exported, Import, WorldAdmin};
pub use locations::{FolderWorlds, WorldId, WorldLocations};
pub use open_world::{OpenWorld, OutsideChange, WorldSettings};
pub use saver::{NewWorld, Rewound, UNUSABLE, WorldSaver};
pub use table::WorldEntry;
pub use world::creators_key;
