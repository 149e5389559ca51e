//! Runs a replay: one tick after another, with a check of all that it claims, or from any point.

mod playback;
mod timeline;
mod verifier;

pub use playback::Playback;
pub use timeline::{Mark, MarkKind, Timeline};
pub use verifier::{Mismatch, Verifier};
