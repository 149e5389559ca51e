//! How a match starts and ends.

use super::{
    Event, Shooter, Status, Team,
    tuning::{MATCH_TICKS, OVER_TICKS},
};
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;
use warpback_core::Tick;

/// How far the match has got.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Phase {
    /// The lobby is open. Bots play every seat so that there is something to watch, and nothing counts.
    Demo,
    /// A match is under way, with this many ticks left.
    Playing(u32),
    /// The match is decided, and everyone stands still for this many more ticks.
    Over(u32),
}

impl Shooter {
    /// Returns the team that is ahead, or `None` in a draw.
    pub fn leader(&self) -> Option<Team> {
        match self.scores[0].cmp(&self.scores[1]) {
            Ordering::Greater => Some(Team::Red),
            Ordering::Less => Some(Team::Blue),
            Ordering::Equal => None,
        }
    }

    pub(super) fn advance_phase(&mut self, tick: &mut Tick<Self>) {
        if self.lobby.is_starting() {
            self.start_match();
            tick.announce(Event::Started);
        }
        self.phase = match self.phase {
            Phase::Playing(0) => Phase::Over(OVER_TICKS),
            Phase::Playing(left) => Phase::Playing(left - 1),
            Phase::Over(0) | Phase::Demo => Phase::Demo,
            Phase::Over(left) => Phase::Over(left - 1),
        };
        if self.phase == Phase::Demo {
            self.lobby.end_match();
        }
    }

    /// Ends the match at once if this reaches the limit, so that no other shot of this tick counts.
    pub(super) fn add_point(&mut self, team: Team) {
        let score = &mut self.scores[team as usize];
        *score = score.saturating_add(1);
        if *score >= self.settings.score_limit {
            self.phase = Phase::Over(OVER_TICKS);
        }
    }

    fn start_match(&mut self) {
        self.phase = Phase::Playing(MATCH_TICKS);
        self.scores = [0; 2];
        self.shots.clear();
        self.pickup_waits.clear();
        for fighter in &mut self.fighters {
            fighter.status = Status::Absent;
            fighter.record = None;
        }
    }
}
