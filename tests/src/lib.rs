//! Measurements that the tests make briefly and the benchmarks at length.

pub mod beat;
pub mod faults;
pub mod race;
mod snake;
pub mod voxel;

pub use snake::{bytes_down, fixed_population, play, snake_match, unfair_deaths};

/// How much a long test does: `quick` as a rule, and `full` when `SOAK` is set.
pub fn effort<T>(quick: T, full: T) -> T {
    if std::env::var_os("SOAK").is_some() { full } else { quick }
}
