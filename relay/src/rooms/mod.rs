//! This relay's rooms.

pub mod table;
pub mod task;
