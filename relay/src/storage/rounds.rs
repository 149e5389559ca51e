//! The timetable that the writer and the rooms share.
//!
//! A commit costs over a millisecond of CPU however little is in it, most of that in syncing the disk. So every room
//! hands over its journal at the same moment, and one commit for each round takes them all.

use std::time::{Duration, Instant};

/// How often the writer looks for changes that cannot wait for the end of the round.
const CHECK_EVERY: Duration = Duration::from_millis(200);
const ROUND: Duration = Duration::from_millis(600);
/// Journals are due this long before the end of a round. A room wakes every 50 ms, so it can be one wake-up late.
pub const HAND_OVER: Duration = Duration::from_millis(100);

#[derive(Clone, Copy)]
pub struct Rounds {
    began: Instant,
}

impl Rounds {
    pub(super) fn begin() -> Self {
        Self { began: Instant::now() }
    }

    /// Returns the number of the round that is under way.
    pub(super) fn number(self) -> u128 {
        self.began.elapsed().as_nanos() / ROUND.as_nanos()
    }

    /// Returns the time until the writer's next check. The end of a round is always one.
    pub(super) fn until_check(self) -> Duration {
        until_multiple(self.began.elapsed(), CHECK_EVERY)
    }

    /// Returns the time until the rooms' journals are next due.
    pub fn until_hand_over(self) -> Duration {
        until_multiple(self.began.elapsed() + HAND_OVER, ROUND)
    }
}

fn until_multiple(elapsed: Duration, period: Duration) -> Duration {
    period - Duration::from_nanos((elapsed.as_nanos() % period.as_nanos()) as u64)
}
