//! The data folder.

pub mod backup;
pub mod database;
pub mod leaderboards;
pub mod worlds;
