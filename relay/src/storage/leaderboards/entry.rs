//! One line of a leaderboard: a player's best run.

use crate::limits::Network;
use serde::{Deserialize, Serialize};
use warpback_core::driver::RunResult;

/// An entry from before there were player ids is held by its name, behind this prefix.
pub const NAME_PREFIX: &str = "name:";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// The player's id, or [`NAME_PREFIX`] and the name. A board has one entry for each holder.
    pub holder: String,
    pub name: String,
    /// When the player last played under a new name, in seconds since 1970. The latest name is the one that is shown.
    pub named_at: i64,
    pub score: f64,
    /// The game's second figure, such as kills, which is shown beside the score.
    pub tally: u32,
    /// When the run ended, in seconds since 1970.
    pub at: i64,
    /// A short hash of a guest's network address. Other entries have none, and so no limit on their share of a board.
    pub network: Option<u32>,
    /// The id of the run's replay, which may have been deleted since.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replay: Option<String>,
}

impl Entry {
    pub fn of_run(run: RunResult, score: f64, at: i64) -> Self {
        let network = (!run.player.is_verified()).then_some(Network::of_hash(run.source).0);
        Self {
            holder: run.player.text(),
            name: run.name,
            named_at: at,
            score,
            tally: run.standing.tally,
            at,
            network,
            replay: run.replay,
        }
    }

    /// Makes an entry that has a name and no id.
    pub fn of_name(name: String, score: f64, tally: u32, at: i64) -> Self {
        Self {
            holder: format!("{NAME_PREFIX}{name}"),
            name,
            named_at: at,
            score,
            tally,
            at,
            network: None,
            replay: None,
        }
    }

    pub fn player(&self) -> Option<&str> {
        (!self.holder.starts_with(NAME_PREFIX)).then_some(&self.holder)
    }
}
