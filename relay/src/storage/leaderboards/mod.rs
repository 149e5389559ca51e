//! The leaderboards: each player's best run in each ranked game, or on each of its levels. Routes, commands and tables call them
//! *rankings*.

mod admin;
mod board;
mod entry;
mod exchange;
mod share;
mod store;
mod table;

pub use admin::{LeaderboardAdmin, RankedEntry};
pub use store::{Leaderboards, read_stored};
