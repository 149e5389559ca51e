//! Measures prediction error. *Drift* is the distance between where the client first predicted its player at a tick and
//! where the room says that they were. Drift past the game's threshold is a *warp*.

use crate::api::{Game, GameState, Place, Seat};
use std::collections::VecDeque;

/// What a client has counted about its predictions.
#[derive(Clone, Debug, Default)]
pub struct PredictionStats {
    /// The drift at the last confirmed tick.
    pub drift: f32,
    /// The largest drift since a driver last reset this.
    pub peak_drift: f32,
    /// How many times the drift has passed the threshold.
    pub warps: u32,
    /// How many times the confirmed state has had to be mended with a snapshot.
    pub desyncs: u32,
    /// How many snapshots have come, including the first.
    pub snapshots: u32,
    /// Every tick's drift, once [`Client::keep_samples`](super::Client::keep_samples) has been called.
    pub own_errors: Vec<f32>,
    /// The same errors for each other person, as this client first predicted them.
    pub others_errors: Vec<f32>,
}

impl PredictionStats {
    /// Returns the 99th percentiles of several clients' own errors, and of their errors for others.
    pub fn errors_p99<'a>(all: impl Iterator<Item = &'a Self> + Clone) -> (f32, f32) {
        let own = all.clone().flat_map(|stats| &stats.own_errors);
        let others = all.flat_map(|stats| &stats.others_errors);
        (p99(own.copied().collect()), p99(others.copied().collect()))
    }
}

/// Returns the 99th percentile by nearest rank, or 0 if there are no samples.
fn p99(mut samples: Vec<f32>) -> f32 {
    let Some(rank) = (samples.len() * 99).div_ceil(100).checked_sub(1) else { return 0.0 };
    *samples.select_nth_unstable_by(rank, f32::total_cmp).1
}

pub struct Drift {
    pub threshold: f32,
    pub keeps_samples: bool,
    pub stats: PredictionStats,
    /// The first prediction of each tick that has not been confirmed, in order of tick.
    predictions: VecDeque<(u32, Seat, Place)>,
    predicted_until: u32,
    /// The predictions up to this tick were made before the last warp. They hold the same mistake, so they count as
    /// drift but do not warp again.
    forgiven_until: u32,
}

impl Drift {
    pub fn new(threshold: f32) -> Self {
        Self {
            threshold,
            keeps_samples: false,
            stats: PredictionStats::default(),
            predictions: VecDeque::new(),
            predicted_until: 0,
            forgiven_until: 0,
        }
    }

    pub fn queued(&self) -> usize {
        self.predictions.len()
    }

    /// Forgets the predictions, because the client is starting again from a snapshot.
    pub fn forget(&mut self) {
        self.predictions.clear();
        self.predicted_until = 0;
        self.forgiven_until = 0;
    }

    /// Records where a predicted tick puts the player, unless that tick has been predicted before. The other `people`
    /// are recorded only while samples are kept.
    pub fn record<G: Game>(
        &mut self,
        predicted: &GameState<G>,
        own: Option<Seat>,
        people: impl Iterator<Item = Seat>,
    ) {
        if predicted.tick <= self.predicted_until {
            return;
        }
        self.predicted_until = predicted.tick;
        let others = people.take_while(|_| self.keeps_samples).filter(|&seat| Some(seat) != own);
        for seat in own.into_iter().chain(others) {
            if let Some(place) = predicted.game.place(seat) {
                self.predictions.push_back((predicted.tick, seat, place));
            }
        }
    }

    /// Counts one measurement of the player's drift.
    pub fn count(&mut self, drift: f32) {
        self.stats.drift = drift;
        self.stats.peak_drift = self.stats.peak_drift.max(drift);
        if self.keeps_samples {
            self.stats.own_errors.push(drift);
        }
    }

    /// Compares a confirmed tick with what was first predicted for it. Returns the drift if it is a warp.
    pub fn check<G: Game>(&mut self, confirmed: &GameState<G>, own: Option<Seat>) -> Option<f32> {
        self.stats.drift = 0.0;
        while let Some((tick, seat, predicted)) =
            self.predictions.pop_front_if(|(tick, ..)| *tick <= confirmed.tick)
        {
            let gap = confirmed.game.place(seat).and_then(|place| place.gap_from(predicted));
            let Some(gap) = gap.filter(|_| tick == confirmed.tick) else { continue };
            if Some(seat) == own {
                self.count(gap.length());
            } else {
                self.stats.others_errors.push(gap.length());
            }
        }
        let is_warp = self.stats.drift > self.threshold && confirmed.tick > self.forgiven_until;
        if is_warp {
            self.forgiven_until = self.predicted_until;
        }
        is_warp.then_some(self.stats.drift)
    }
}
