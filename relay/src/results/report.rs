//! A result, as the host is told of it. The webhook's JSON has the same fields.

use crate::system::secret;
use serde::Serialize;
use std::time::SystemTime;
use warpback_core::driver;

/// How one match ended, as [`Arcade::on_result`](crate::Arcade::on_result) is told.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MatchResult {
    /// An id that no other result has.
    pub id: String,
    /// The game's name.
    pub game: &'static str,
    /// The room's name, or its code if it is private.
    pub room: String,
    /// The level's id, in a game that has levels.
    pub level: Option<String>,
    /// The people who took part, the best placed first. Bots are not listed.
    pub players: Vec<PlayerResult>,
    /// The id of its replay, in a game that has replays. The relay serves that for as long as it keeps it.
    pub replay: Option<String>,
    /// When the match ended.
    #[serde(skip)]
    pub ended_at: SystemTime,
}

/// One person's part in a [`MatchResult`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PlayerResult {
    /// Their public id. Someone who played in two windows is listed twice.
    pub player: String,
    /// The `sub` of their ticket, or `None` for a guest.
    pub subject: Option<String>,
    /// Their name in the room.
    pub name: String,
    /// The score of their final standing.
    pub score: f64,
    /// The game's second count, such as knock-outs.
    pub tally: u32,
    /// Their best time in seconds, in a game that has times.
    pub time: Option<f64>,
    /// Their place, from 1, among everyone who played, bots included. A draw gives equal places.
    pub place: u32,
    /// Whether they left, or their match could not go on after a restart, before their run had finished.
    pub left: bool,
    /// Whether they left because they were sent out of the room, which an opponent who owns it can do.
    pub kicked: bool,
}

impl MatchResult {
    pub(crate) fn new(
        game: &'static str,
        room: &str,
        level: Option<String>,
        players: driver::MatchResult,
        replay: Option<String>,
    ) -> Self {
        let describe = |result: driver::PlayerResult| PlayerResult {
            player: result.player.text(),
            subject: result.subject,
            name: result.name,
            score: result.score,
            tally: result.tally,
            time: result.time,
            place: result.place,
            left: result.has_left,
            kicked: result.was_kicked,
        };
        let players = players.into_iter().map(describe).collect();
        Self {
            id: format!("match_{}", secret()),
            game,
            room: room.into(),
            level,
            players,
            replay,
            ended_at: SystemTime::now(),
        }
    }
}
