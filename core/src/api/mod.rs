//! What a game's author sees.

pub mod dice;
pub mod game;
pub mod grid;
pub mod level;
pub mod seat;
pub mod state;
pub mod stick;
pub mod tick;
pub mod turns;
