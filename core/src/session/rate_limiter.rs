//! A rate limit on the room's own time.

/// Without it, rounding can cost a burst its last one when all come at the same time.
const SLACK_MS: f64 = 0.001;

/// Lets a burst through, and then one thing each interval.
#[derive(Clone, Copy, Debug)]
pub struct Rate {
    /// At once.
    pub burst: u32,
    /// Between those that follow.
    pub interval_ms: f64,
}

/// How much of a [`Rate`] someone has used.
#[derive(Clone, Copy, Debug)]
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
    /// Takes one, if there is one to take.
    pub fn spend(&mut self, rate: Rate, now: f64) -> bool {
        let rested_at = self.rested_at.max(now);
        let allowed = rested_at - now <= f64::from(rate.burst - 1) * rate.interval_ms + SLACK_MS;
        if allowed {
            self.rested_at = rested_at + rate.interval_ms;
        }
        allowed
    }

    /// Whether the whole burst is there.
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
            let mut allowance = RateLimiter::default();
            assert_eq!((0..8).filter(|_| allowance.spend(rate, now)).count(), 5, "at {now}");
        }
    }
}
