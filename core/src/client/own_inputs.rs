//! The player's inputs that the room has not confirmed yet.

use crate::Game;
use std::collections::VecDeque;

pub struct OwnInputs<G: Game> {
    /// The last tick whose input is decided.
    pub sampled: u32,
    /// Each holds from its tick until the next. The first may be confirmed already.
    changes: VecDeque<(u32, G::Input)>,
    /// How many at the end of `changes` have not been sent.
    unsent: usize,
    /// The room may hold something else, so the next sample is sent even if it is no change.
    must_restate: bool,
}

impl<G: Game> Default for OwnInputs<G> {
    fn default() -> Self {
        Self { sampled: 0, changes: VecDeque::new(), unsent: 0, must_restate: true }
    }
}

impl<G: Game> OwnInputs<G> {
    pub fn record(&mut self, tick: u32, input: G::Input) {
        if self.must_restate || self.at(tick) != Some(input) {
            self.changes.push_back((tick, input));
            (self.unsent, self.must_restate) = (self.unsent + 1, false);
        }
        self.sampled = tick;
    }

    pub fn at(&self, tick: u32) -> Option<G::Input> {
        self.changes.iter().rfind(|(from, _)| *from <= tick).map(|(_, input)| *input)
    }

    /// Takes back everything after `tick`.
    pub fn rewind(&mut self, tick: u32) {
        while self.changes.pop_back_if(|(from, _)| *from > tick).is_some() {
            self.unsent = self.unsent.saturating_sub(1);
        }
        (self.sampled, self.must_restate) = (tick, true);
    }

    pub fn queued(&self) -> usize {
        self.changes.len()
    }

    pub fn has_unsent(&self) -> bool {
        self.unsent > 0
    }

    /// The unsent changes as a report carries them. Also forgets those that no replay needs.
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
