//! The stored form of a room.
//!
//! Each record is the format's version as a byte, a body, and the FNV-1a checksum of those two. So damage is found before
//! the rules see it. There are three kinds of body:
//!
//! | Record | Body |
//! |---|---|
//! | outline | an [`Outline`] in CBOR |
//! | state | the length of the game's checkpoint in four bytes, that checkpoint, and the tape if the game has replays |
//! | segment | a [`Segment`] in postcard |
//!
//! A session must open under any later rules and any later kit. So it is in CBOR, which names its fields: give each new
//! field a serde default. The state and the journal's entries are read only under the rules that wrote them.

use super::named::NamedMatch;
use crate::{
    api::{LevelSpec, RoomConfig, Seat, Standing},
    protocol::{RulesId, decode_exactly},
    replication::checksum,
    session::{Session, SessionChanges},
    simulation::{Pause, StoredMatch},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::collections::BTreeMap;

const FORMAT: u8 = 1;
/// The version of the state's and the entries' encoding. A match that was stored in another cannot go on.
pub const MATCH_FORMAT: u8 = 1;

/// A room's records.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct StoredRoom {
    /// The session and the room's options, as of the checkpoint.
    pub outline: Vec<u8>,
    /// The game's state at the checkpoint. It is empty if the match is not kept.
    pub state: Vec<u8>,
    /// What has happened since, oldest first.
    pub segments: Vec<Vec<u8>>,
}

#[derive(Serialize, Deserialize)]
pub struct Outline {
    pub rules: RulesId,
    #[serde(default)]
    pub match_format: u8,
    pub scoring: Option<u32>,
    pub seed: u64,
    pub level: Option<LevelSpec>,
    #[serde(default)]
    pub config: RoomConfig,
    pub turn_seconds: Option<u8>,
    pub session: Session,
    pub moment: Moment,
    /// The id of a replay of each seat's run up to that moment, if the driver has kept one.
    #[serde(default)]
    pub replays: BTreeMap<Seat, String>,
    /// The match at that moment, as edited rules can read it. Only the `dev` command stores it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub named: Option<NamedMatch>,
}

#[derive(Serialize, Deserialize)]
pub struct Segment {
    /// The journal's entries since the record before.
    pub entries: Vec<u8>,
    /// [`SessionChanges`] in CBOR, if there are any.
    pub session: Option<Vec<u8>>,
    pub moment: Moment,
}

/// Where a room had got to when a record was written.
#[derive(Default, Serialize, Deserialize)]
pub struct Moment {
    /// The time on the driver's clock, which stands still for as long as the room is stored.
    pub now: f64,
    pub pause: Pause,
    /// If the room was held, the seats that it was still waiting for.
    pub awaited: Vec<Seat>,
    /// The encoded changes that were waiting for the next tick.
    pub queued: Vec<u8>,
    /// Other rules cannot read the state, so the scores are kept beside it.
    pub scores: Vec<Score>,
}

/// How one person's run stood.
#[derive(Serialize, Deserialize)]
pub struct Score {
    pub seat: Seat,
    pub score: f64,
    pub tally: u32,
    pub time: Option<f64>,
    pub place: u32,
}

impl Score {
    pub fn standing(&self) -> Standing {
        Standing::new(self.score).tallied(self.tally).timed(self.time)
    }
}

/// A stored room that has been read, as far as that can be done without the game's rules.
pub struct Reopened {
    /// It has been brought up to date with the segments.
    pub(super) outline: Outline,
    pub(super) stored_match: Result<StoredMatch, MissingMatch>,
}

#[derive(Clone, Copy)]
pub enum MissingMatch {
    NotKept,
    Damaged,
    /// It does not fit the rules as they have been edited.
    Unfit,
}

impl StoredRoom {
    /// Reads the records. Returns `None` if not even the session can be read.
    pub fn reopen(&self) -> Option<Reopened> {
        let mut outline: Outline = from_cbor(unseal(&self.outline)?)?;
        let mut entries = Vec::new();
        let mut is_whole = true;
        outline.named.take_if(|_| !self.segments.is_empty());
        for record in &self.segments {
            // The later segments are still read, because they know best who is in the room, and which runs have ended.
            let Some(segment) = unseal(record).and_then(|body| decode_exactly::<Segment>(body).ok()) else {
                is_whole = false;
                continue;
            };
            entries.extend(segment.entries);
            outline.moment = segment.moment;
            outline.replays.clear();
            if let Some(changes) = segment.session {
                outline.session.apply(from_cbor::<SessionChanges>(&changes)?);
            }
        }
        let stored_match = match unseal(&self.state).and_then(split_state) {
            _ if self.state.is_empty() => Err(MissingMatch::NotKept),
            Some((checkpoint, tape)) if is_whole => Ok(StoredMatch {
                checkpoint: checkpoint.to_vec(),
                tape: tape.to_vec(),
                entries,
                queued: outline.moment.queued.clone(),
            }),
            _ => Err(MissingMatch::Damaged),
        };
        Some(Reopened { outline, stored_match })
    }
}

impl Reopened {
    /// Returns the time from which the driver's clock must go on.
    pub fn now(&self) -> f64 {
        self.outline.moment.now
    }

    /// Returns how many seats the room had.
    pub fn seats(&self) -> u16 {
        self.outline.session.seating.all().count() as u16
    }

    /// Returns the level that the room was on.
    pub fn level(&self) -> Option<&LevelSpec> {
        self.outline.level.as_ref()
    }

    /// Returns the options that the room had, which newer rules may not all have.
    pub fn options(&self) -> &str {
        &self.outline.config.options
    }

    /// Gives the match up, so that only the session is used.
    pub fn distrust_match(&mut self) {
        self.stored_match = Err(MissingMatch::Damaged);
    }
}

pub fn join_state(checkpoint: &[u8], tape: &[u8]) -> Vec<u8> {
    [&(checkpoint.len() as u32).to_le_bytes(), checkpoint, tape].concat()
}

fn split_state(body: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, rest) = body.split_first_chunk()?;
    rest.split_at_checked(u32::from_le_bytes(*length) as usize)
}

pub fn seal(body: &[u8]) -> Vec<u8> {
    let mut record = Vec::with_capacity(body.len() + 5);
    record.push(FORMAT);
    record.extend_from_slice(body);
    record.extend(checksum::of_bytes(&record).to_le_bytes());
    record
}

fn unseal(record: &[u8]) -> Option<&[u8]> {
    let (summed, sum) = record.split_last_chunk()?;
    summed.strip_prefix(&[FORMAT]).filter(|_| checksum::of_bytes(summed) == u32::from_le_bytes(*sum))
}

pub fn to_cbor(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes).expect("a session is plain data");
    bytes
}

fn from_cbor<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    ciborium::from_reader(bytes).ok()
}
