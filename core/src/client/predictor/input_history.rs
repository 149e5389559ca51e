//! The player's own inputs that the room has not confirmed yet, which are kept to be sent and to be replayed.

use crate::api::Game;
use std::collections::VecDeque;

pub struct InputHistory<G: Game> {
    /// The last tick for which the controls have been sampled.
    pub sampled: u32,
    /// Each change of input, with the tick from which it holds. The first may have been confirmed already.
    changes: VecDeque<(u32, G::Input)>,
    /// How many at the end of `changes` have not been sent.
    unsent: usize,
    /// Whether the next sample must be sent even if it is no change, because the room may be holding another input.
    must_restate: bool,
}

impl<G: Game> Default for InputHistory<G> {
    fn default() -> Self {
        Self { sampled: 0, changes: VecDeque::new(), unsent: 0, must_restate: true }
    }
}

impl<G: Game> InputHistory<G> {
    pub fn record(&mut self, tick: u32, input: G::Input) {
        if self.must_restate || self.at(tick) != Some(input) {
            self.changes.push_back((tick, input));
            self.unsent += 1;
            self.must_restate = false;
        }
        self.sampled = tick;
    }

    /// Returns the input that is held at `tick`.
    pub fn at(&self, tick: u32) -> Option<G::Input> {
        self.changes.iter().rfind(|(from, _)| *from <= tick).map(|(_, input)| *input)
    }

    /// Takes back everything after `tick`.
    pub fn rewind(&mut self, tick: u32) {
        while self.changes.pop_back_if(|(from, _)| *from > tick).is_some() {
            self.unsent = self.unsent.saturating_sub(1);
        }
        self.sampled = tick;
        self.must_restate = true;
    }

    pub fn queued(&self) -> usize {
        self.changes.len()
    }

    pub fn has_unsent(&self) -> bool {
        self.unsent > 0
    }

    /// Returns the unsent changes as a message carries them, and forgets the changes that no replay needs any more.
    pub fn take_unsent(&mut self, confirmed: u32) -> Vec<(u16, G::Input)> {
        let first = self.changes.len() - std::mem::take(&mut self.unsent);
        let after = |tick: u32| u16::try_from(tick.saturating_sub(confirmed)).unwrap_or(u16::MAX);
        let unsent = self.changes.range(first..).map(|&(tick, input)| (after(tick), input)).collect();
        while self.changes.get(1).is_some_and(|(from, _)| *from <= confirmed) {
            self.changes.pop_front();
        }
        unsent
    }
}
