//! One direction of a simulated connection.

use crate::api::Dice;
use std::collections::VecDeque;

/// A connection's latency and jitter.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lag {
    /// The shortest round trip. Each direction takes half.
    pub rtt_ms: f64,
    /// Each message, in each direction, is late by a further 0 to this much.
    pub jitter_ms: f64,
}

/// Delays messages but, like TCP, never loses or reorders them.
pub struct Link {
    /// The latency, which may be changed at any time.
    pub lag: Lag,
    dice: Dice,
    stalled_until: f64,
    in_flight: VecDeque<(f64, Vec<u8>)>,
}

impl Link {
    /// Makes an empty link. The seed decides the jitter.
    pub fn new(lag: Lag, seed: u64) -> Self {
        Self { lag, dice: Dice::new(seed), stalled_until: f64::MIN, in_flight: VecDeque::new() }
    }

    /// Puts a message on its way.
    pub fn send(&mut self, now: f64, message: Vec<u8>) {
        let jitter = self.lag.jitter_ms * f64::from(self.dice.between(0.0, 1.0));
        let ahead = self.in_flight.back().map_or(now, |(due, _)| *due);
        self.in_flight.push_back((ahead.max(now + self.lag.rtt_ms / 2.0 + jitter), message));
    }

    /// Returns the next message that has arrived by `now`, with the time at which it did.
    pub fn receive(&mut self, now: f64) -> Option<(f64, Vec<u8>)> {
        let due = self.in_flight.front()?.0.max(self.stalled_until);
        self.in_flight.pop_front_if(|_| due <= now).map(|(_, message)| (due, message))
    }

    /// Holds everything back until `time`, when all that has waited arrives at once.
    pub fn stall_until(&mut self, time: f64) {
        self.stalled_until = time;
    }

    /// Loses all that is in flight, as a closed socket does.
    pub fn clear(&mut self) {
        self.in_flight.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_keep_their_order_through_jitter_and_a_stall() {
        let mut link = Link::new(Lag { rtt_ms: 100.0, jitter_ms: 80.0 }, 1);
        (0..200).for_each(|n| link.send(f64::from(n), vec![n]));
        assert!(link.receive(49.9).is_none());
        link.stall_until(500.0);
        assert!(link.receive(499.0).is_none());
        let arrived: Vec<u8> =
            std::iter::from_fn(|| link.receive(500.0)).map(|(_, bytes)| bytes[0]).collect();
        assert_eq!(arrived, (0..200).collect::<Vec<u8>>());
    }
}
