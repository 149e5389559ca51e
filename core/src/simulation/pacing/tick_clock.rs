//! The fixed timestep of a real-time room.
//!
//! The room wakes once for each batch and steps that batch's ticks together. No client could see the ticks in between
//! any sooner, and waking costs more than stepping does.

use super::{Pacing, PacingOptions, PacingStatus};
use crate::api::{Game, tick_ms};

/// A room that wakes later than this skips the lost time, and does not step through it.
const MAX_CATCH_UP_MS: f64 = 1000.0;
const RATE_WINDOW_MS: f64 = 1000.0;

pub struct TickClock {
    tick_ms: f64,
    ticks_per_batch: u32,
    /// The time of tick 0. It moves on when time is skipped.
    start_ms: f64,
    /// The time between two ticks of one batch, which is 0 unless they are spread.
    spacing_ms: f64,
    /// The time and the tick at which the tick rate was last measured.
    measured_at: (f64, u32),
    tick_rate: Option<f64>,
}

impl TickClock {
    pub fn new<G: Game>(now: f64) -> Self {
        Self {
            tick_ms: tick_ms::<G>(),
            ticks_per_batch: Pacing::real_time::<G>().cadence.ticks_per_batch,
            start_ms: now,
            spacing_ms: 0.0,
            measured_at: (now, 0),
            tick_rate: None,
        }
    }

    pub fn set_options(&mut self, options: PacingOptions) {
        self.spacing_ms = if options.spreads_ticks { self.tick_ms } else { 0.0 };
    }

    pub fn status(&self, tick: u32) -> PacingStatus {
        PacingStatus {
            start_ms: self.start_ms,
            next_wake: self.batch_due_at(tick),
            tick_rate: self.tick_rate,
            open_turn: None,
        }
    }

    /// Makes `now` the time of `tick`.
    pub fn resume(&mut self, tick: u32, now: f64) {
        self.start_ms = now - f64::from(tick) * self.tick_ms;
        self.measured_at = (now, tick);
    }

    /// After a long pause, moves the start on so that just one batch is due.
    pub fn skip_lost_time(&mut self, tick: u32, now: f64) {
        let overdue = now - self.batch_due_at(tick);
        if overdue > MAX_CATCH_UP_MS {
            // The half millisecond keeps rounding from putting that batch in the future.
            self.start_ms += overdue - 0.5;
        }
    }

    /// Returns how many ticks after `tick` are due, which the caller must then step.
    pub fn take_due_ticks(&mut self, tick: u32, now: f64) -> u32 {
        self.skip_lost_time(tick, now);
        let mut last = tick;
        while self.batch_due_at(last) + f64::from(last % self.ticks_per_batch) * self.spacing_ms <= now {
            last += 1;
        }
        if last > tick {
            self.measure_rate(last, now);
        }
        last - tick
    }

    /// Returns when the batch that holds the tick after `tick` is due, which is the time of its last tick.
    fn batch_due_at(&self, tick: u32) -> f64 {
        self.start_ms + f64::from((tick + 1).next_multiple_of(self.ticks_per_batch)) * self.tick_ms
    }

    fn measure_rate(&mut self, tick: u32, now: f64) {
        let (then, tick_then) = self.measured_at;
        if now - then >= RATE_WINDOW_MS {
            self.tick_rate = Some(f64::from(tick - tick_then) * 1000.0 / (now - then));
            self.measured_at = (now, tick);
        }
    }
}
