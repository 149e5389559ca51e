//! The games that a host has added.

pub mod assets;
pub mod entry;
pub mod levels;
pub mod poster;

pub use assets::Assets;
pub use poster::Poster;
