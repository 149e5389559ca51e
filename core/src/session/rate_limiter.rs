//! A rate limiter, by the generic cell rate algorithm. It is given the time, and reads no clock.

use serde::{Deserialize, Serialize};

/// Without this, rounding can refuse the last action of a burst that comes all at one instant.
const SLACK_MS: f64 = 0.001;

/// A rate limit, which allows a burst of actions and then one in each interval.
#[derive(Clone, Copy, Debug)]
pub struct Rate {
    /// How many actions are allowed at once.
    pub burst: u32,
    /// The time in which one more is earned.
    pub interval_ms: f64,
}

/// Tracks how much of a [`Rate`] someone has used.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RateLimiter {
    /// When the whole burst is available again.
    rested_at: f64,
}

impl Default for RateLimiter {
    fn default() -> Self {
        Self { rested_at: f64::MIN }
    }
}

impl RateLimiter {
    /// Counts one action and returns true, unless it would be over the rate.
    pub fn spend(&mut self, rate: Rate, now: f64) -> bool {
        let rested_at = self.rested_at.max(now);
        let allowed = rested_at - now <= f64::from(rate.burst - 1) * rate.interval_ms + SLACK_MS;
        if allowed {
            self.rested_at = rested_at + rate.interval_ms;
        }
        allowed
    }

    /// Counts actions that have happened already. Any that were over the rate must be waited out before the next.
    pub fn charge(&mut self, rate: Rate, actions: f64, now: f64) {
        self.rested_at = self.rested_at.max(now) + actions * rate.interval_ms;
    }

    /// Whether the whole burst is available, so that this limiter is as good as a new one.
    pub fn is_rested(self, now: f64) -> bool {
        self.rested_at <= now
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_at_one_instant_is_whole_at_any_time() {
        let rate = Rate { burst: 5, interval_ms: 2000.0 };
        for now in (0..10_000).map(|step| f64::from(step) * 1.001) {
            let mut limiter = RateLimiter::default();
            assert_eq!((0..8).filter(|_| limiter.spend(rate, now)).count(), 5, "at {now}");
        }
    }
}
