//! The file of a replay. It has five parts, one after another:
//!
//! | Part | Holds |
//! |---|---|
//! | `WARPPLAY` | these eight letters |
//! | the format's version | one byte |
//! | the header | a [`ReplayHeader`], the lengths of the next two parts and, from version 2, a [`RoomConfig`], in postcard |
//! | the opening checkpoint | the game state at the first tick, or nothing if the replay starts from a new game |
//! | the journal | the entries from there on, as `simulation/tape/code.rs` writes them |
//!
//! This is a stored format, so its fields must not change. The header can be read without the game's rules. Its first
//! two fields stay where they are in every later version, because a page reads them to choose the viewer.

use super::{RulesId, Trail, append, take};
use crate::api::{LevelSpec, RoomConfig, Seat, Standing};
use serde::{Deserialize, Serialize};
use std::fmt;

const MAGIC: &[u8] = b"WARPPLAY";
/// This holds a level, a trail and the names with room to spare, and bounds the memory that decoding them takes.
const MAX_HEADER_BYTES: usize = 512 << 10;

/// A stretch of one room's play.
#[derive(Clone, Debug, PartialEq)]
pub struct ReplayFile {
    /// What can be known of it without running it.
    pub header: ReplayHeader,
    /// The game state at the first tick. It is empty if the replay starts from a new game.
    pub checkpoint: Vec<u8>,
    /// The encoded journal entries, with a checksum once a second.
    pub journal: Vec<u8>,
}

/// Describes a replay. It has no chat, token, id, room name or address.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ReplayHeader {
    /// What recorded it.
    pub provenance: Provenance,
    /// How many seats the room had.
    pub seats: u16,
    /// The seed of the new game, in a replay that has no opening checkpoint.
    pub seed: u64,
    /// The level, in a game that has levels.
    pub level: Option<LevelSpec>,
    /// The tick of the opening state.
    pub first_tick: u32,
    /// The tick at which the match or the run began. What comes before it only leads up to that.
    pub began: u32,
    /// The tick at which a viewer starts to play, such as the start of a record lap.
    pub cue: u32,
    /// The tick that the journal ends with.
    pub last_tick: u32,
    /// Who sat where, in the order in which they sat down.
    pub cast: Vec<Credit>,
    /// The results that the replay was kept for. The first is that of the player whom a viewer follows.
    pub claims: Vec<Claim>,
    /// That player's path during their best time, in a game that ranks times.
    pub trail: Option<Trail>,
    /// The room's options. A file has them after the lengths, since version 1 lacks them.
    #[serde(skip)]
    pub config: RoomConfig,
}

/// Says which build of which game recorded a replay, and when.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    /// The game's name.
    pub game: String,
    /// The content hash of the viewer that was built with these rules. It is empty if there is none.
    pub build: String,
    /// The rules that can run the replay.
    pub rules: RulesId,
    /// When it was recorded, in seconds since 1970.
    pub at: i64,
}

/// The name of the person who has a seat from one tick on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the fields are named for what they hold")]
pub struct Credit {
    pub seat: Seat,
    pub from: u32,
    pub name: String,
}

/// Says that the person in a seat had this standing after this tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the fields are named for what they hold")]
pub struct Claim {
    pub seat: Seat,
    pub tick: u32,
    pub score: f64,
    pub tally: u32,
    pub time: Option<f64>,
}

impl Claim {
    /// Makes the claim that a standing supports.
    pub fn new(seat: Seat, tick: u32, Standing { score, tally, time, .. }: Standing) -> Self {
        Self { seat, tick, score, tally, time }
    }
}

impl ReplayHeader {
    /// Returns the name of the last person to take a seat by this tick.
    pub fn name_at(&self, seat: Seat, tick: u32) -> Option<&str> {
        let credit = self.cast.iter().rfind(|credit| credit.seat == seat && credit.from < tick)?;
        Some(&credit.name)
    }
}

impl ReplayFile {
    /// What a replay's file name ends with, after a dot.
    pub const EXTENSION: &str = "warpreplay";
    /// The version of the format that is written.
    pub const FORMAT: u8 = 2;
    /// The size of the largest file that [`decode`](Self::decode) reads.
    pub const MAX_BYTES: usize = 8 << 20;

    /// Whether it starts from a new game, so that no state has to be taken on trust.
    pub fn is_from_start(&self) -> bool {
        self.checkpoint.is_empty()
    }

    /// Returns the file's bytes.
    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = [MAGIC, &[Self::FORMAT]].concat();
        append(&mut bytes, &(&self.header, self.checkpoint.len() as u32, self.journal.len() as u32));
        append(&mut bytes, &self.header.config);
        bytes.extend_from_slice(&self.checkpoint);
        bytes.extend_from_slice(&self.journal);
        bytes
    }

    /// Reads a file that may have come from anywhere.
    pub fn decode(bytes: &[u8]) -> Result<Self, ReplayError> {
        if bytes.starts_with(MAGIC) && bytes.len() > Self::MAX_BYTES {
            return Err(ReplayError::TooLarge);
        }
        Self::decode_any_size(bytes)
    }

    /// Reads a file however large it is, as the crash report of a whole world may be.
    pub(crate) fn decode_any_size(bytes: &[u8]) -> Result<Self, ReplayError> {
        let (&format, body) =
            bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first).ok_or(ReplayError::NotAReplay)?;
        if format > Self::FORMAT {
            return Err(ReplayError::Newer(format));
        }
        let front = &body[..body.len().min(MAX_HEADER_BYTES)];
        let mut after_header = front;
        let (mut header, checkpoint_bytes, journal_bytes): (ReplayHeader, u32, u32) =
            take(&mut after_header).map_err(|_| ReplayError::Damaged)?;
        if format > 1 {
            header.config = take(&mut after_header).map_err(|_| ReplayError::Damaged)?;
        }
        let parts = body[front.len() - after_header.len()..].split_at_checked(checkpoint_bytes as usize);
        let (checkpoint, journal) = parts
            .filter(|(_, journal)| journal.len() == journal_bytes as usize)
            .ok_or(ReplayError::Damaged)?;
        let is_in_order = [header.first_tick, header.began, header.cue, header.last_tick].is_sorted();
        if format == 0 || !is_in_order {
            return Err(ReplayError::Damaged);
        }
        Ok(Self { header, checkpoint: checkpoint.to_vec(), journal: journal.to_vec() })
    }
}

/// Why a replay cannot be run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ReplayError {
    /// It is some other kind of file.
    NotAReplay,
    /// It has this later version of the format.
    Newer(u8),
    /// It is over the limit on a file's size, on its opening state or on its length.
    TooLarge,
    /// It has been changed or cut short.
    Damaged,
    /// It is a replay of the game that has this name.
    OtherGame(String),
    /// The rules cannot read its level or its opening checkpoint.
    Unfit,
}

impl fmt::Display for ReplayError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotAReplay => f.write_str("it is not a replay"),
            Self::Newer(format) => write!(f, "it is from a newer release, in format {format}"),
            Self::TooLarge => f.write_str("it is too large: a replay has at most 8 MiB, and an hour of play"),
            Self::Damaged => f.write_str("it is damaged, or has been cut short"),
            Self::OtherGame(name) => write!(f, "it is a replay of another game, {name:?}"),
            Self::Unfit => f.write_str("these rules cannot read its level or its opening checkpoint"),
        }
    }
}

impl std::error::Error for ReplayError {}
