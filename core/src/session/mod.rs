//! The people in a room.

pub mod rate_limiter;
pub mod text;
