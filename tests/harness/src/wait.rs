//! Waits for what another process does in its own time.

use std::{
    fmt::Debug,
    time::{Duration, Instant},
};

/// The longest wait for a socket or a condition. It is generous, as its only job is to end a test that would hang.
pub const TIMEOUT: Duration = Duration::from_secs(40);

/// Polls `read` until it returns `wanted`, and panics if that takes longer than [`TIMEOUT`].
///
/// A relay's room list, metrics and log show a change only a moment after it has happened.
#[track_caller]
pub fn eventually<T: PartialEq + Debug>(wanted: T, read: impl Fn() -> T) {
    let started = Instant::now();
    // A value may flicker, as a count of tasks does, so the reading that ends the wait is the one that is judged.
    let mut seen = read();
    while seen != wanted && started.elapsed() < TIMEOUT {
        std::thread::sleep(Duration::from_millis(50));
        seen = read();
    }
    assert_eq!(seen, wanted);
}
