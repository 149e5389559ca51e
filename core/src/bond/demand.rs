//! Decides how many sockets a page's link calls for.
//!
//! A *stall* is a gap in the room's stream that another socket could have shortened. Two stalls close together call for
//! a second socket. If they keep coming all the same, the link calls for four. Three were measured to do no better than two.

use super::streams::MAX_SOCKETS;
use crate::{
    client::STALL_MS,
    session::{Rate, RateLimiter},
};

/// The stalls that are put up with on one socket, and on two.
const STALLS_ON_ONE: Rate = Rate { burst: 1, interval_ms: 15_000.0 };
const STALLS_ON_TWO: Rate = Rate { burst: 4, interval_ms: 4000.0 };
/// A socket that has not been needed for this long is dropped.
const CLEAN_MS: f64 = 30_000.0;
/// Added sockets are judged not to help once they have all stalled together this often, and one has never stood in for
/// another. None is then tried for [`NO_GAIN_MS`].
const STALLS_TO_JUDGE: u32 = 3;
const NO_GAIN_MS: f64 = 300_000.0;

/// Times are on the page's clock.
#[derive(Default)]
pub struct Demand {
    /// How many sockets are wanted besides the first.
    added: usize,
    /// How long the page has been waiting for the next message.
    waited_ms: f64,
    stalls: RateLimiter,
    /// Until this time, the link has stalled lately.
    stalling_until: f64,
    /// Until this time, a second socket has been needed lately, or is still on trial.
    needed_until: f64,
    /// Whether one socket has stood in for another since the second was added.
    has_gained: bool,
    /// How many stalls there have been since then.
    stalls_with_two: u32,
    no_gain_until: f64,
}

impl Demand {
    pub fn sockets(&self) -> usize {
        1 + self.added
    }

    /// Whether sockets were added, and all stalled together. A proxy may carry them over one HTTP/2 connection, or the
    /// stalls may not come from loss at all.
    pub fn has_no_gain(&self, now: f64) -> bool {
        now < self.no_gain_until
    }

    /// Whether the link is losing packets, or keeps stalling.
    pub fn is_link_poor(&self, now: f64) -> bool {
        self.added > 0 || self.has_no_gain(now) && now < self.stalling_until
    }

    /// Notes a new connection, which may be on another network.
    pub fn note_reconnected(&mut self) {
        self.no_gain_until = 0.0;
    }

    pub fn note_message(&mut self) {
        self.waited_ms = 0.0;
    }

    /// Notes that one socket is standing in for another.
    pub fn note_gain(&mut self, now: f64) {
        self.has_gained = true;
        self.needed_until = now + CLEAN_MS;
    }

    /// Notes that there is only one socket. Nothing is then learnt of a second's gain, so it is wanted while stalls last.
    pub fn note_short_of_sockets(&mut self) {
        self.needed_until = self.needed_until.max(self.stalling_until);
        self.stalls_with_two = 0;
    }

    /// Notes that the page has waited for a further `ms`, while messages should come every `interval_ms`.
    pub fn note_wait(&mut self, ms: f64, interval_ms: f64, now: f64) {
        let was_stalled = self.waited_ms > interval_ms + STALL_MS;
        self.waited_ms += ms;
        if !was_stalled && self.waited_ms > interval_ms + STALL_MS {
            self.note_stall(now);
        }
    }

    /// Gives up the sockets that the link no longer calls for.
    pub fn relax(&mut self, now: f64) {
        if self.added > 0 && now >= self.needed_until {
            self.added = 0;
            if self.stalls_with_two >= STALLS_TO_JUDGE && !self.has_gained {
                self.no_gain_until = now + NO_GAIN_MS;
            }
        } else if now >= self.stalling_until {
            self.added = self.added.min(1);
        }
    }

    fn note_stall(&mut self, now: f64) {
        self.stalling_until = now + CLEAN_MS;
        self.stalls_with_two += 1;
        let is_bearable = self.stalls.spend(if self.added == 0 { STALLS_ON_ONE } else { STALLS_ON_TWO }, now);
        if is_bearable || self.has_no_gain(now) {
            return;
        }
        if self.added == 0 {
            // The stalls so far say nothing of how two sockets do.
            self.stalls = RateLimiter::default();
            (self.added, self.has_gained) = (1, false);
        } else if self.has_gained {
            self.added = MAX_SOCKETS - 1;
        }
    }
}
