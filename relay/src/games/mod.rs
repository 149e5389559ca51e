//! What the relay knows of the games that a host has added.

mod assets;
mod cost;
mod courses;
mod entry;
mod fingerprints;
mod levels;
mod poster;

pub use assets::Assets;
pub use courses::list_courses;
pub use entry::{GameEntry, Importer, ReadLevel};
pub use fingerprints::take_fingerprints;
pub use poster::Poster;
