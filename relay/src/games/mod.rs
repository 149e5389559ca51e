//! What the relay knows of the games that a host has added.

mod assets;
mod cost;
mod courses;
mod entry;
mod fingerprints;
mod levels;
mod poster;
mod viewer;

pub use assets::{Assets, Module};
pub use courses::list_courses;
pub use entry::{GameEntry, Importer, ReadLevel};
pub use fingerprints::take_fingerprints;
pub use poster::Poster;
pub use viewer::{ViewerBuild, hash_of_build};
