//! Measures how evenly a real-time room's batches reach a client.

use std::collections::BTreeMap;

/// A wait for the next batch that is longer than this is a *gap*.
const GAP_MS: f64 = 150.0;
/// A batch's *lateness* is how much longer it took than the quickest of this many round it. Over a longer stretch the
/// two machines' clocks would drift apart.
const WINDOW: usize = 200;

/// The gaps and the lateness of one client's batches, or of several clients' together.
#[derive(Clone, Default)]
pub struct Punctuality {
    watched_ms: f64,
    gaps: u32,
    last_arrival: Option<f64>,
    /// For each batch of the current window, its time of arrival less its time in the room.
    trips: Vec<f64>,
    /// How many batches had each lateness, in whole milliseconds.
    latenesses: BTreeMap<u32, u64>,
}

impl Punctuality {
    /// Records that the batch which the room sent at `room_ms` has arrived at `now`. The two clocks need not agree.
    pub fn record(&mut self, room_ms: f64, now: f64) {
        let wait_ms = now - self.last_arrival.replace(now).unwrap_or(now);
        self.watched_ms += wait_ms;
        self.gaps += u32::from(wait_ms > GAP_MS);
        self.trips.push(now - room_ms);
        if self.trips.len() == WINDOW {
            self.close_window();
        }
    }

    /// Ends a stream of batches. The next may be on another timeline, and the wait for it is no gap.
    pub fn interrupt(&mut self) {
        self.last_arrival = None;
        self.close_window();
    }

    /// Adds up what several clients have measured.
    pub fn total<'a>(all: impl Iterator<Item = &'a Self>) -> Self {
        let mut total = Self::default();
        for mut one in all.cloned() {
            one.close_window();
            total.watched_ms += one.watched_ms;
            total.gaps += one.gaps;
            for (ms, count) in one.latenesses {
                *total.latenesses.entry(ms).or_default() += count;
            }
        }
        total
    }

    /// Returns how many gaps a client had in a minute.
    pub fn gaps_per_minute(&self) -> f64 {
        f64::from(self.gaps) * 60_000.0 / self.watched_ms.max(1.0)
    }

    /// Returns the 99th percentile of lateness in a [`total`](Self::total), or 0 if nothing was measured.
    pub fn late_p99_ms(&self) -> u32 {
        let rank = (self.latenesses.values().sum::<u64>() * 99).div_ceil(100);
        let mut passed = 0;
        let reached = self.latenesses.iter().find(|(_, count)| {
            passed += **count;
            passed >= rank
        });
        reached.map_or(0, |(ms, _)| *ms)
    }

    fn close_window(&mut self) {
        let quickest = self.trips.iter().copied().fold(f64::MAX, f64::min);
        for trip in self.trips.drain(..) {
            *self.latenesses.entry((trip - quickest).round() as u32).or_default() += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stall_is_one_gap_and_makes_each_batch_in_it_late() {
        let mut client = Punctuality::default();
        for batch in 0..=1200 {
            let held_up_ms = [170.0, 120.0, 70.0, 20.0].get((batch + 50) % 150).unwrap_or(&0.0);
            client.record(batch as f64 * 50.0, 7000.0 + batch as f64 * 50.0 + held_up_ms);
        }
        client.interrupt();
        client.record(0.0, 100_000.0);
        let total = Punctuality::total([&client, &client].into_iter());
        assert_eq!((total.gaps_per_minute(), total.late_p99_ms()), (8.0, 120));
    }
}
