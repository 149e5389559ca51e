//! Adaptive input delay. A client that keeps warping on a slow link shows its player's inputs a little late, and so
//! predicts less far ahead. A client that does not warp, or whose link is quick, has no delay.

/// A round trip of up to this long gets no delay.
const QUICK_RTT_MS: f64 = 200.0;
/// The delay is at most this share of the round trip beyond that.
const SHARE: f64 = 0.5;
const MAX_MS: f64 = 50.0;
/// Each warp adds this much to the delay that is aimed at.
const MS_PER_WARP: f64 = 25.0;
/// The delay fades by a millisecond every four seconds.
const FADE_RATE: f64 = 1.0 / 4000.0;
/// While the delay changes, the game on screen runs at most this much faster or slower.
const MAX_PACE_CHANGE: f64 = 0.05;

#[derive(Default)]
pub struct InputDelay {
    ms: f64,
    goal_ms: f64,
}

impl InputDelay {
    pub fn count_warp(&mut self) {
        self.goal_ms += MS_PER_WARP;
    }

    /// Moves on by one frame, and returns the delay in milliseconds.
    pub fn advance(&mut self, frame_ms: f64, rtt_ms: f64) -> f64 {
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
            (0..frames).map(|_| delay.advance(20.0, rtt_ms)).last().unwrap().round()
        };
        assert_eq!([after(0, 400.0, 60), after(9, 200.0, 60), after(9, 240.0, 60)], [0.0, 0.0, 20.0]);
        assert_eq!([2, 60, 11_000].map(|frames| after(9, 400.0, frames)), [2.0, 50.0, 0.0]);
    }
}
