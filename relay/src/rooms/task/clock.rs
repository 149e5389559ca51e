//! A room's clock, in the milliseconds that the core counts in.

use std::time::Duration;
use tokio::time::Instant;

/// It stands still while the room is stored, because a session holds times.
#[derive(Clone, Copy)]
pub struct Clock {
    started: Instant,
    started_at_ms: f64,
}

impl Clock {
    pub fn starting_at(ms: f64) -> Self {
        Self { started: Instant::now(), started_at_ms: ms }
    }

    pub fn now(self) -> f64 {
        self.ms_at(Instant::now())
    }

    pub fn ms_at(self, instant: Instant) -> f64 {
        self.started_at_ms + (instant - self.started).as_secs_f64() * 1000.0
    }

    pub fn instant_at(self, ms: f64) -> Instant {
        self.started + Duration::from_secs_f64((ms - self.started_at_ms).max(0.0) / 1000.0)
    }
}
