//! The leaderboards: a top 30 for each ranked game, or for each of its levels. Routes, commands and tables call them
//! *rankings*.

mod admin;
mod board;
mod store;
mod table;

pub use admin::{LeaderboardAdmin, RankedEntry};
pub use store::{LeaderboardWriter, Leaderboards, read_stored};
