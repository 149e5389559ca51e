//! How a player is doing.

/// A seat's scoreboard entry. It describes the current *run*: one attempt, from spawn to game over.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias("score", "scoreboard", "leaderboard"))]
pub struct Standing {
    /// The score. More is better.
    pub score: f64,
    /// A second count that is shown beside the score, such as knock-outs.
    pub tally: u32,
    /// Whether the run is over, so that the player may ask for [another](crate::Game::again).
    pub finished: bool,
    /// The rank, counted from 1, if it does not follow from the scores that a page knows.
    pub rank: Option<u32>,
    /// The best time of this run, in seconds.
    pub time: Option<f64>,
}

impl Standing {
    /// Makes the standing of a run that is still going.
    pub fn new(score: impl Into<f64>) -> Self {
        Self { score: score.into(), tally: 0, finished: false, rank: None, time: None }
    }

    /// Sets the second count.
    pub fn tallied(self, tally: u32) -> Self {
        Self { tally, ..self }
    }

    /// Sets the best time, in a game that [ranks times](crate::Game::RANKS_TIMES).
    pub fn timed(self, time: Option<f64>) -> Self {
        Self { time, ..self }
    }

    /// Sets the rank, in a game whose pages do not know every standing, or whose winner need not have the highest score.
    pub fn ranked(self, rank: Option<u32>) -> Self {
        Self { rank, ..self }
    }

    /// Sets whether the run is over. The page shows its game-over card for as long as it is.
    pub fn finished(self, finished: bool) -> Self {
        Self { finished, ..self }
    }
}
