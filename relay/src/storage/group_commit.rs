//! The timetable of the group commit, which the writer and the rooms share.
//!
//! A commit costs over a millisecond of CPU however little is in it, most of that in syncing the disk. So every room
//! makes its segment at the same moment, and one commit at the end of each round takes them all.

use std::time::{Duration, Instant};

/// How often the writer looks for changes that cannot wait for the end of the round.
const CHECK_EVERY: Duration = Duration::from_millis(200);
const ROUND: Duration = Duration::from_millis(600);
/// Segments are due this long before the end of a round. Most rooms wake twice in that time.
pub const SEGMENT_LEAD: Duration = Duration::from_millis(100);

#[derive(Clone, Copy)]
pub struct Timetable {
    began: Instant,
}

impl Timetable {
    pub(super) fn begin() -> Self {
        Self { began: Instant::now() }
    }

    /// Returns the number of the round that is under way.
    pub(super) fn round(self) -> u128 {
        self.began.elapsed().as_nanos() / ROUND.as_nanos()
    }

    /// Returns the time until the writer's next check. The end of a round is always one.
    pub(super) fn until_check(self) -> Duration {
        until_multiple(self.began.elapsed(), CHECK_EVERY)
    }

    pub fn until_segments_are_due(self) -> Duration {
        until_multiple(self.began.elapsed() + SEGMENT_LEAD, ROUND)
    }
}

fn until_multiple(elapsed: Duration, period: Duration) -> Duration {
    period - Duration::from_nanos((elapsed.as_nanos() % period.as_nanos()) as u64)
}
