//! Adaptive input delay. A client that keeps warping on a slow link shows its player's inputs a little late, and so
//! predicts less far ahead. A client that does not warp, or whose link is quick, has no delay.
//!
//! A warp that comes with a stall does not count. No delay would have prevented it, and the delay would outlast the stall
//! by minutes.

/// A round trip of up to this long gets no delay.
const QUICK_RTT_MS: f64 = 200.0;
/// The delay is at most this share of the round trip beyond that.
const SHARE: f64 = 0.5;
const MAX_MS: f64 = 50.0;
/// Each warp adds this much to the delay that is aimed at.
const MS_PER_WARP: f64 = 25.0;
/// A warp counts once this long has passed with no sign of a stall. The echo that shows one comes after the warp.
const SETTLING_MS: f64 = 600.0;
/// The delay fades by a millisecond every four seconds.
const FADE_RATE: f64 = 1.0 / 4000.0;
/// While the delay changes, the game on screen runs at most this much faster or slower.
const MAX_PACE_CHANGE: f64 = 0.05;

#[derive(Default)]
pub struct InputDelay {
    ms: f64,
    goal_ms: f64,
    /// How many warps have not been counted yet.
    warps: u32,
    /// How long ago the first of those was.
    settled_ms: f64,
}

impl InputDelay {
    pub fn count_warp(&mut self) {
        self.warps += 1;
    }

    /// Moves on by one frame, and returns the delay in milliseconds.
    pub fn advance(&mut self, frame_ms: f64, rtt_ms: f64, since_stall_ms: f64) -> f64 {
        if self.warps == 0 || since_stall_ms < SETTLING_MS {
            (self.warps, self.settled_ms) = (0, 0.0);
        } else if self.settled_ms >= SETTLING_MS {
            self.goal_ms += MS_PER_WARP * f64::from(std::mem::take(&mut self.warps));
        }
        self.settled_ms += frame_ms;
        let allowed = ((rtt_ms - QUICK_RTT_MS) * SHARE).min(MAX_MS);
        self.goal_ms = (self.goal_ms - frame_ms * FADE_RATE).min(allowed).max(0.0);
        let most = frame_ms * MAX_PACE_CHANGE;
        self.ms += (self.goal_ms - self.ms).max(-most).min(most);
        self.ms
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_comes_gently_with_warps_on_a_slow_link_alone_and_goes_again() {
        let after = |warps: u32, rtt_ms: f64, frames: u32| {
            let mut delay = InputDelay::default();
            (0..warps).for_each(|_| delay.count_warp());
            (0..frames).map(|_| delay.advance(20.0, rtt_ms, f64::MAX)).last().unwrap().round()
        };
        assert_eq!([after(0, 400.0, 90), after(9, 200.0, 90), after(9, 240.0, 90)], [0.0, 0.0, 20.0]);
        assert_eq!([32, 90, 11_000].map(|frames| after(9, 400.0, frames)), [2.0, 50.0, 0.0]);
    }

    #[test]
    fn a_warp_that_a_stall_explains_adds_none_even_if_the_stall_shows_later() {
        let mut delay = InputDelay::default();
        delay.count_warp();
        for frame in 0..200 {
            let since_stall_ms = if frame < 20 { f64::MAX } else { f64::from(frame - 20) * 20.0 };
            assert_eq!(delay.advance(20.0, 400.0, since_stall_ms), 0.0);
        }
    }
}
