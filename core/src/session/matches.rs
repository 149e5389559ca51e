//! The results of matches, which the relay reports to the host's site.

use super::SeatHolder;
use crate::{api::Standing, protocol::PlayerId};
use serde::{Deserialize, Serialize};

/// In a match that never ends, the oldest of those who have left it is forgotten past this many.
const MAX_LEAVERS: usize = 256;

/// How one match ended. It lists the people who took part, the best placed first, and no bots.
pub type MatchResult = Vec<PlayerResult>;

/// One person's part in a match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayerResult {
    /// Their public id.
    pub player: PlayerId,
    /// The host's site's own id for them, if they came with a ticket.
    pub subject: Option<String>,
    /// Their name in the room.
    pub name: String,
    /// Their [`Standing::score`].
    pub score: f64,
    /// Their [`Standing::tally`].
    pub tally: u32,
    /// Their [`Standing::time`].
    pub time: Option<f64>,
    /// Their place, from 1, among everyone who played, bots included. Equal standings share a place.
    pub place: u32,
    /// Whether they left before their run had finished.
    pub has_left: bool,
    /// Whether they did so because they were sent out of the room.
    pub was_kicked: bool,
}

impl PlayerResult {
    pub(crate) fn new(holder: &SeatHolder, standing: Standing, place: u32, has_left: bool) -> Self {
        Self {
            player: holder.identity.player,
            subject: holder.identity.account.as_ref().map(|account| account.subject.clone()),
            name: holder.name.shown.clone(),
            score: standing.score,
            tally: standing.tally,
            time: standing.time,
            place,
            has_left,
            was_kicked: has_left && holder.was_kicked(),
        }
    }
}

/// Those who have given up their seats during the match that is under way. They are still part of its result.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Leavers(Vec<PlayerResult>);

impl Leavers {
    pub fn add(&mut self, result: PlayerResult) {
        if self.0.len() == MAX_LEAVERS {
            self.0.remove(0);
        }
        self.0.push(result);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Ends the match, with the results of those who are still seated. Whoever left unfinished is placed after everyone
    /// else, and at least at `last_place`. A match that everyone abandoned has no result.
    pub fn finish(&mut self, seated: Vec<PlayerResult>, last_place: impl Fn() -> u32) -> Option<MatchResult> {
        // Someone who left and then sat down again is listed as they ended.
        self.0.retain(|leaver| !leaver.has_left || seated.iter().all(|other| other.player != leaver.player));
        let mut everyone = seated;
        everyone.append(&mut self.0);
        let worst = everyone.iter().filter(|result| !result.has_left).map(|result| result.place).max()?;
        let mut placed = MatchResult::new();
        for mut result in everyone {
            if result.has_left {
                result.place = last_place().max(worst + 1);
            }
            placed.insert(placed.partition_point(|better| better.place <= result.place), result);
        }
        Some(placed)
    }
}
