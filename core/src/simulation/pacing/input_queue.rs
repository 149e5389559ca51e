//! One seat's input buffer. This is where early, late and missing inputs are handled.
//!
//! A client sends only the changes to its input, each with the tick from which it holds. The room never rolls back:
//!
//! - An early input waits for its tick.
//! - A late input counts for the next tick that is stepped, merged by [`Game::merge_late`] so that a short press is not
//!   lost. The client then finds that it mispredicted, and reconciles.
//! - While nothing new arrives, the last input is held. After a second of silence the neutral input is used.

use crate::api::Game;
use std::collections::VecDeque;

/// An input for a tick further ahead than this is treated as if it were for that tick, which also bounds the queue.
const MAX_EARLY_SECONDS: u32 = 2;
/// A client sends at least twice a second. After this much silence its controls count as released.
const SILENCE_MS: f64 = 1000.0;

pub struct InputQueue<G: Game> {
    /// Inputs whose ticks are still to come, in rising order of tick and at most one for each.
    early: VecDeque<(u32, G::Input)>,
    /// All the inputs that have missed their ticks since the last step, merged into one.
    late: Option<G::Input>,
    /// The newest input whose tick has come.
    held: G::Input,
    /// When the client last sent its inputs or a heartbeat.
    received_at: f64,
}

impl<G: Game> Default for InputQueue<G> {
    fn default() -> Self {
        Self { early: VecDeque::new(), late: None, held: G::Input::default(), received_at: f64::MIN }
    }
}

impl<G: Game> InputQueue<G> {
    /// Takes one message's inputs, each with its tick. `stepped` is the last tick that the room has stepped.
    pub fn receive(&mut self, inputs: impl Iterator<Item = (u32, G::Input)>, stepped: u32, now: f64) {
        self.received_at = now;
        for (tick, input) in inputs {
            self.push(tick, input, stepped);
        }
    }

    /// Returns the one input that counts for `tick`.
    pub fn take(&mut self, tick: u32, now: f64) -> G::Input {
        if let Some((_, input)) = self.early.pop_front_if(|(due, _)| *due <= tick) {
            self.held = input;
        }
        let input = match self.late.take() {
            Some(late) => G::merge_late(late, self.held),
            None => self.held,
        };
        if now - self.received_at > SILENCE_MS { G::Input::default() } else { input }
    }

    pub fn queued(&self) -> usize {
        self.early.len()
    }

    fn push(&mut self, tick: u32, input: G::Input, stepped: u32) {
        let tick = tick.min(stepped + MAX_EARLY_SECONDS * G::TICK_HZ);
        // A client whose clock has jumped back withdraws what it said about later ticks.
        while self.early.pop_back_if(|(queued, _)| *queued >= tick).is_some() {}
        if tick > stepped {
            self.early.push_back((tick, input));
        } else {
            self.late = Some(self.late.map_or(input, |older| G::merge_late(older, input)));
            self.held = input;
        }
    }
}
