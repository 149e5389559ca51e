//! Follows a player's runs, to decide when one goes to the leaderboard. A run is one attempt, from spawn to game over.

use super::{TokenHash, Tokens};
use crate::{api::Standing, protocol::PlayerId};
use serde::{Deserialize, Serialize};

/// One person's run, as it is reported to the leaderboard.
#[derive(Clone, Debug, PartialEq)]
pub struct RunResult {
    /// Who they are.
    pub player: PlayerId,
    /// The name that they gave.
    pub name: String,
    /// The hash of their network address.
    pub source: u64,
    /// Their standing when the run was reported.
    pub standing: Standing,
    /// The id of its replay, once the driver has kept one.
    pub replay: Option<String>,
}

/// The run of someone whose seat ran out while they were away, for them to be told of if they come back.
#[derive(Clone, Debug)]
pub struct LapsedRun {
    pub(crate) tokens: Tokens,
    pub(crate) standing: Standing,
}

impl LapsedRun {
    /// Whether this token was that seat's.
    pub fn belongs_to(&self, token: TokenHash) -> bool {
        self.tokens.include(token)
    }
}

/// What a seat's latest standing has shown that the one before did not.
#[derive(Default)]
pub struct RunProgress {
    pub has_ended: bool,
    /// The player has beaten their best time on this level, which may be in the middle of a run.
    pub has_new_best_time: bool,
}

/// Watches one seat's standing, so that no run is reported twice.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct RunTracker {
    /// Whether this person's runs may go to the leaderboard at all.
    wants_ranking: bool,
    /// Whether the player has touched their controls during the current run.
    has_input: bool,
    /// Whether the current run has ended.
    is_over: bool,
    /// The least time that has been reported on this level.
    best_time: Option<f64>,
    /// The tick at which the current run began. It is `None` until the player has a standing.
    #[serde(default)]
    began: Option<u32>,
}

impl RunTracker {
    pub fn new(wants_ranking: bool) -> Self {
        Self { wants_ranking, has_input: false, is_over: false, best_time: None, began: None }
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// Whether the current run may go to the leaderboard. One with no input may not, or idle sockets would fill it.
    pub fn is_ranked(&self) -> bool {
        self.wants_ranking && self.has_input
    }

    pub fn has_input(&self) -> bool {
        self.has_input
    }

    /// Returns the tick at which the current run began, or the last one if that is over.
    pub fn began(&self) -> u32 {
        self.began.unwrap_or(u32::MAX)
    }

    /// Notes a standing that the player has had since no earlier than this tick. Call it before [`update`](Self::update).
    pub fn note_start(&mut self, standing: Option<Standing>, tick: u32) {
        match standing {
            Some(standing) if self.is_over && !standing.finished => self.began = Some(tick),
            Some(_) => _ = self.began.get_or_insert(tick),
            None => self.began = None,
        }
    }

    /// Has the next standing count as the start of a run, as it does after a match or on a new level.
    pub fn forget_start(&mut self) {
        self.began = None;
    }

    pub fn note_input(&mut self) {
        self.has_input = true;
    }

    /// Begins a run in a new game.
    pub fn start_again(&mut self) {
        *self = Self::new(self.wants_ranking);
    }

    /// Each level has a leaderboard of its own, so times from the last level say nothing about the next.
    pub fn forget_best_time(&mut self) {
        self.best_time = None;
    }

    /// Takes the seat's latest standing. A run that `is_cut_short`, because its player is leaving or the room is closing,
    /// ends as it stands.
    pub fn update(&mut self, standing: Option<Standing>, is_cut_short: bool) -> RunProgress {
        let was_over = self.is_over;
        // With no standing the finished run is gone, so the next finish is another run's.
        self.is_over = standing.is_some_and(|standing| standing.finished || is_cut_short);
        if was_over && !self.is_over {
            self.has_input = false;
        }
        let time = standing.and_then(|standing| standing.time);
        let new_best = time.filter(|time| self.best_time.is_none_or(|best| *time < best));
        self.best_time = new_best.or(self.best_time);
        RunProgress { has_ended: self.is_over && !was_over, has_new_best_time: new_best.is_some() }
    }
}
