//! The room's half of clock sync. It echoes the time stamp of the slowest message that a client has sent lately, from
//! which the client works out how far ahead it must run. The other half is `client/clock.rs`.

use crate::protocol::{Echo, stamp};

const ECHO_INTERVAL_MS: f64 = 400.0;

/// Times here are on the room's clock.
pub struct Stamps {
    /// The message that took longest to arrive since the last echo.
    slowest: Option<Stamped>,
    echoed_at: f64,
}

#[derive(Clone, Copy)]
struct Stamped {
    sent: u16,
    arrived: f64,
}

impl Stamped {
    /// The two clocks differ by an unknown amount, so this means something only when it is compared with another.
    fn trip(self) -> u16 {
        stamp(self.arrived).wrapping_sub(self.sent)
    }

    fn is_slower_than(self, other: Self) -> bool {
        self.trip().wrapping_sub(other.trip()) as i16 > 0
    }
}

impl Stamps {
    pub fn new() -> Self {
        Self { slowest: None, echoed_at: f64::MIN }
    }

    pub fn record(&mut self, sent: u16, arrived: f64) {
        let stamped = Stamped { sent, arrived };
        if self.slowest.is_none_or(|slowest| stamped.is_slower_than(slowest)) {
            self.slowest = Some(stamped);
        }
    }

    /// Forgets every earlier stamp, since those from before a pause may be minutes old.
    pub fn restart(&mut self, sent: u16, arrived: f64) {
        self.slowest = Some(Stamped { sent, arrived });
    }

    pub fn is_echo_due(&self, now: f64) -> bool {
        now - self.echoed_at >= ECHO_INTERVAL_MS
    }

    /// Returns the echo to send now, unless no message has come since the last one.
    pub fn take_echo(&mut self, now: f64, loop_hz: u8) -> Option<Echo> {
        let Stamped { sent, arrived } = self.slowest.take()?;
        self.echoed_at = now;
        Some(Echo { stamp: sent, arrived_ms: arrived as u64, held_ms: (now - arrived) as u16, loop_hz })
    }
}
