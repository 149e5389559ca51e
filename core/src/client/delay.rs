//! Input delay, for a page that warps on a slow link: it then shows its player's inputs a little late, and so
//! guesses less far ahead. A page that does not warp, or whose link is quick, has none.

/// The delay is at most this share of the round trip beyond a quick one.
const QUICK_RTT_MS: f64 = 200.0;
const SHARE: f64 = 0.5;
const MAX_MS: f64 = 50.0;
const MS_A_WARP: f64 = 25.0;
/// A millisecond every four seconds.
const RELIEF: f64 = 1.0 / 4000.0;
const MAX_PACE_CHANGE: f64 = 0.05;

#[derive(Default)]
pub struct Delay {
    ms: f64,
    goal_ms: f64,
}

impl Delay {
    pub fn count_warp(&mut self) {
        self.goal_ms += MS_A_WARP;
    }

    /// Moves on by one frame, and returns the delay in milliseconds.
    pub fn advance(&mut self, frame_ms: f64, rtt_ms: f64) -> f64 {
        let allowed = ((rtt_ms - QUICK_RTT_MS) * SHARE).min(MAX_MS);
        self.goal_ms = (self.goal_ms - frame_ms * RELIEF).min(allowed).max(0.0);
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
            let mut delay = Delay::default();
            (0..warps).for_each(|_| delay.count_warp());
            (0..frames).map(|_| delay.advance(20.0, rtt_ms)).last().unwrap().round()
        };
        assert_eq!([after(0, 400.0, 60), after(9, 200.0, 60), after(9, 240.0, 60)], [0.0, 0.0, 20.0]);
        assert_eq!([2, 60, 11_000].map(|frames| after(9, 400.0, frames)), [2.0, 50.0, 0.0]);
    }
}
