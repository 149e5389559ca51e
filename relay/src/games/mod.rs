//! What the relay knows of the games that a host has added.

mod assets;
mod cost;
mod courses;
mod entry;
mod fingerprints;
mod levels;
mod options;
mod poster;
mod viewer;

pub use assets::{Assets, Media, Module};
pub use courses::list_courses;
pub use entry::{GameEntry, Importer, ReadLevel};
pub use fingerprints::take_fingerprints;
pub use options::describe_options;
pub use poster::Poster;
pub use viewer::{ViewerBuild, hash_of_build};
