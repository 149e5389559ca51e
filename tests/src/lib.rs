//! Scenarios and measurements that the tests run briefly and the benchmarks run at length.

pub mod cuts;
pub mod faults;
pub mod metering;
pub mod race;
pub mod replays;
pub mod restarts;
mod snake;
pub mod voxel;

pub use snake::{DeathLog, bytes_down, fixed_population, play, snake_match, unfair_deaths};

/// Chooses the size of a long test: `quick` by default, and `full` when the environment variable `SOAK` is set.
pub fn effort<T>(quick: T, full: T) -> T {
    if std::env::var_os("SOAK").is_some() { full } else { quick }
}
