//! Which runs a room waits for while its relay drains.

use std::{collections::BTreeMap, time::Duration};
use tokio::time::Instant;
use warpback_core::Seat;

/// How long a player stays after their run has ended, to see the result.
const LINGER: Duration = Duration::from_secs(5);

/// The runs that were under way when the drain began, each with the time at which it ended.
pub struct AwaitedRuns(BTreeMap<Seat, Option<Instant>>);

impl AwaitedRuns {
    pub fn new(running: impl Iterator<Item = Seat>) -> Self {
        Self(running.map(|seat| (seat, None)).collect())
    }

    /// Takes the seats whose run is under way now, in rising order. A seat that has started another run is no longer awaited.
    pub fn update(&mut self, running: &[Seat], now: Instant) {
        self.0.retain(|seat, ended| match running.binary_search(seat) {
            Ok(_) => ended.is_none(),
            Err(_) => now - *ended.get_or_insert(now) < LINGER,
        });
    }

    pub fn contains(&self, seat: Seat) -> bool {
        self.0.contains_key(&seat)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_is_awaited_until_its_end_has_been_seen_or_the_next_begins() {
        let (seats, began) = ([0, 1, 2, 3].map(Seat), Instant::now());
        let mut runs = AwaitedRuns::new(seats[..3].iter().copied());
        let mut awaited = |running: &[Seat], seconds| {
            runs.update(running, began + Duration::from_secs(seconds));
            (seats.map(|seat| runs.contains(seat)), runs.is_empty())
        };
        assert_eq!(awaited(&seats[2..], 10), ([true, true, true, false], false));
        assert_eq!(awaited(&seats[1..], 14), ([true, false, true, false], false));
        assert_eq!(awaited(&seats[3..], 15), ([false, false, true, false], false));
        assert_eq!(awaited(&seats[3..], 20), ([false; 4], true));
    }
}
