//! Compares first guesses with what the room decided, and says when to warp.

use crate::{Game, Place, Seat, api::state::GameState};
use std::collections::VecDeque;

/// What a client has counted.
#[derive(Clone, Debug, Default)]
pub struct PredictionStats {
    /// At the last confirmed tick.
    pub drift: f32,
    /// The largest since a driver last reset it.
    pub peak_drift: f32,
    /// Drifts past the threshold.
    pub warps: u32,
    /// Worlds that had to be mended with a snapshot.
    pub desyncs: u32,
    /// Whole worlds received, the first included.
    pub snapshots: u32,
    /// Every tick's drift, once [`Client::keep_samples`](super::Client::keep_samples) was called.
    pub own_errors: Vec<f32>,
    /// The same for each other person, as this client first predicted them.
    pub others_errors: Vec<f32>,
}

pub struct Drift {
    pub threshold: f32,
    pub keeps_samples: bool,
    pub tally: PredictionStats,
    /// In order of tick.
    guesses: VecDeque<(u32, Seat, Place)>,
    guessed_until: u32,
    /// Guesses up to this tick were made before the last warp. They hold the same mistake, which warps once.
    forgiven_until: u32,
}

impl Drift {
    pub fn new(threshold: f32) -> Self {
        let (tally, guesses) = Default::default();
        Self { threshold, keeps_samples: false, tally, guesses, guessed_until: 0, forgiven_until: 0 }
    }

    pub fn queued(&self) -> usize {
        self.guesses.len()
    }

    /// For a new timeline.
    pub fn forget(&mut self) {
        self.guesses.clear();
        (self.guessed_until, self.forgiven_until) = (0, 0);
    }

    /// Notes a predicted tick, unless it was predicted before.
    pub fn guess<G: Game>(
        &mut self,
        world: &GameState<G>,
        own: Option<Seat>,
        people: impl Iterator<Item = Seat>,
    ) {
        if world.tick <= self.guessed_until {
            return;
        }
        self.guessed_until = world.tick;
        let others = people.take_while(|_| self.keeps_samples).filter(|&seat| Some(seat) != own);
        for seat in own.into_iter().chain(others) {
            self.guesses.extend(world.game.place(seat).map(|place| (world.tick, seat, place)));
        }
    }

    /// Takes a drift that the room has measured.
    pub fn count(&mut self, drift: f32) {
        (self.tally.drift, self.tally.peak_drift) = (drift, self.tally.peak_drift.max(drift));
        self.tally.own_errors.extend(self.keeps_samples.then_some(drift));
    }

    /// Checks a confirmed tick. Returns the drift if it is a warp.
    pub fn confirm<G: Game>(&mut self, world: &GameState<G>, own: Option<Seat>) -> Option<f32> {
        self.tally.drift = 0.0;
        while let Some((tick, seat, guess)) = self.guesses.pop_front_if(|(tick, ..)| *tick <= world.tick) {
            let gap = world.game.place(seat).and_then(|place| place.gap_from(guess));
            let Some(error) = gap.filter(|_| tick == world.tick).map(|gap| gap.length()) else { continue };
            if Some(seat) == own {
                self.tally.drift = error;
                self.tally.own_errors.extend(self.keeps_samples.then_some(error));
            } else {
                self.tally.others_errors.push(error);
            }
        }
        self.tally.peak_drift = self.tally.peak_drift.max(self.tally.drift);
        (self.tally.drift > self.threshold && world.tick > self.forgiven_until).then(|| {
            self.forgiven_until = self.guessed_until;
            self.tally.warps += 1;
            self.tally.drift
        })
    }
}
