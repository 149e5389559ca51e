//! One seat's inputs, waiting for their ticks.

use crate::Game;
use std::collections::VecDeque;

/// An input stamped further ahead than this counts from there, which also bounds the queue.
const MAX_EARLY_SECONDS: u32 = 2;

pub struct InputQueue<G: Game> {
    /// In rising order of tick, at most one for each.
    early: VecDeque<(u32, G::Input)>,
    /// All that missed their tick, folded into one.
    late: Option<G::Input>,
    held: G::Input,
}

impl<G: Game> Default for InputQueue<G> {
    fn default() -> Self {
        Self { early: VecDeque::new(), late: None, held: G::Input::default() }
    }
}

impl<G: Game> InputQueue<G> {
    pub fn push(&mut self, tick: u32, input: G::Input, stepped: u32) {
        let tick = tick.min(stepped + MAX_EARLY_SECONDS * G::TICK_HZ);
        // A page whose clock jumped back takes back what it said about later ticks.
        while self.early.pop_back_if(|(queued, _)| *queued >= tick).is_some() {}
        if tick > stepped {
            self.early.push_back((tick, input));
        } else {
            self.late = Some(self.late.map_or(input, |older| G::merge_late(older, input)));
            self.held = input;
        }
    }

    pub fn queued(&self) -> usize {
        self.early.len()
    }

    /// The one input that counts for `tick`.
    pub fn take(&mut self, tick: u32) -> G::Input {
        if let Some((_, input)) = self.early.pop_front_if(|(due, _)| *due <= tick) {
            self.held = input;
        }
        self.late.take().map_or(self.held, |late| G::merge_late(late, self.held))
    }
}
