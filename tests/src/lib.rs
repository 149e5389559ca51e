//! Measurements that the tests make briefly and the benchmarks at length.

pub mod race;
mod snake;
pub mod voxel;

pub use snake::{bytes_down, fixed_population, play, snake_match, unfair_deaths};
