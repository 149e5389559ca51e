//! Stores a room as a checkpoint and a journal, and resumes it from them. A page never does, so this is native code.
//!
//! The driver calls [`Room::checkpoint`](super::Room::checkpoint) now and then, and
//! [`Room::segment`](super::Room::segment) often. The last checkpoint and the segments after it are a [`StoredRoom`].

mod crash;
mod format;
mod named;
mod resuming;
mod saving;

pub use format::{Reopened, StoredRoom};
pub use saving::{Checkpoint, Saver};
