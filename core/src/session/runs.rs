//! Decides when a player's run goes to the leaderboard. A run is one attempt, from spawn to game over.

use crate::api::Standing;
use serde::{Deserialize, Serialize};

/// What a game's leaderboard ranks.
#[derive(Clone, Copy)]
pub enum Ranking {
    /// Each run is reported once, when it ends.
    Scores,
    /// A time is reported as soon as it is the player's best, even in the middle of a run.
    Times,
}

/// One person's run, as it is reported to the leaderboard.
#[derive(Clone, Debug, PartialEq)]
pub struct RunResult {
    /// The person's name in the room.
    pub name: String,
    /// Their standing when the run was reported.
    pub standing: Standing,
}

/// Watches one seat's standing, so that no run is reported twice.
#[derive(Serialize, Deserialize)]
pub struct RunTracker {
    /// Whether this person's runs are reported at all.
    is_ranked: bool,
    /// Whether the current run has ended.
    is_over: bool,
    /// The least time that has been reported on this level.
    best_time: Option<f64>,
}

impl RunTracker {
    pub fn new(is_ranked: bool) -> Self {
        Self { is_ranked, is_over: false, best_time: None }
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// Each level has a leaderboard of its own, so times from the last level say nothing about the next.
    pub fn forget_best_time(&mut self) {
        self.best_time = None;
    }

    /// Takes the seat's latest standing, and returns it if it must be reported. A run that `is_cut_short`, because its
    /// player is leaving or the room is closing, ends as it stands.
    pub fn update(
        &mut self,
        standing: Option<Standing>,
        ranking: Ranking,
        is_cut_short: bool,
    ) -> Option<Standing> {
        let Some(standing) = standing else {
            // The finished run is gone, so the next finish is another run's.
            self.is_over = false;
            return None;
        };
        let was_over = self.is_over;
        self.is_over = standing.finished || is_cut_short;
        let new_best = standing.time.filter(|time| self.best_time.is_none_or(|best| *time < best));
        self.best_time = new_best.or(self.best_time);

        let is_due = match ranking {
            Ranking::Scores => self.is_over && !was_over,
            Ranking::Times => new_best.is_some(),
        };
        (self.is_ranked && is_due).then_some(standing)
    }
}
