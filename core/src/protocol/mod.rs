//! The messages between page and relay, in postcard.
//!
//! [`Hello`] and the codes of [`CloseCode`] keep their shape for good. The rest changes with [`PROTOCOL`].

use crate::{Game, Seat, api::level::LevelSpec, replication::ghost::MoveReports};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

const MAGIC: [u8; 4] = *b"WARP";
/// The version of everything after the [`Hello`].
pub const PROTOCOL: u32 = 1;

/// The longest message that a page may send, but for a level in its first.
pub const MAX_CLIENT_MESSAGE_BYTES: usize = 2048;

/// Opens a page's first message; a [`JoinRequest`] follows.
#[derive(Debug, Serialize, Deserialize)]
pub struct Hello {
    magic: [u8; 4],
    protocol: u32,
    /// [`Game::NAME`].
    pub game: String,
    /// [`Game::RULES_VERSION`].
    pub rules: u32,
}

impl Hello {
    /// What a page built from `G` says.
    pub fn of<G: Game>() -> Self {
        Self { magic: MAGIC, protocol: PROTOCOL, game: G::NAME.into(), rules: G::RULES_VERSION }
    }

    /// Reads a page's first message.
    pub fn parse(mut bytes: &[u8]) -> Result<(Hello, JoinRequest), Fault> {
        let greeting = take::<Hello>(&mut bytes).ok().filter(|greeting| greeting.magic == MAGIC);
        let greeting = greeting.ok_or(Fault(CloseCode::Malformed, "the first message is not a greeting"))?;
        if greeting.protocol != PROTOCOL {
            return Err(Fault(CloseCode::Versions, "the page and the relay speak different protocols"));
        }
        let request = whole::<JoinRequest>(bytes);
        let level = request.as_ref().ok().and_then(|request| request.level.as_ref());
        if bytes.len() > MAX_CLIENT_MESSAGE_BYTES + level.map_or(0, |level| level.source.len()) {
            return Err(Fault::OVERSIZED);
        }
        Ok((greeting, request?))
    }
}

/// What a visitor asks for.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct JoinRequest {
    /// `None` asks for a public room.
    pub room: Option<String>,
    /// The room's size, if this visitor opens it.
    pub seats: Option<u16>,
    /// As typed; the room cleans it.
    pub name: String,
    /// Takes no seat.
    pub spectate: bool,
    /// A load test's player, whose goes are kept out of the rankings.
    pub unranked: bool,
    /// Makes the private room whose code is `room`, if there is none.
    pub opens_private: bool,
    /// The turn timer, if this visitor opens the room.
    pub turn_seconds: Option<u8>,
    /// From an earlier welcome, to get the same seat back. One of the page's own making serves until it is welcomed.
    pub token: Option<String>,
    /// The owner's key to a world that lasts.
    pub key: Option<String>,
    /// The level, if this visitor opens a named room.
    pub level: Option<LevelSpec>,
    /// Asks a room that is open already to change to that level.
    pub chooses_level: bool,
    /// The page's clock in milliseconds, wrapping.
    pub stamp: u16,
}

/// Why the relay closes a socket. The values are WebSocket close codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is sent with a sentence")]
pub enum CloseCode {
    Restarting = 1001,
    Oversized = 1009,
    Busy = 1013,
    Malformed = 4000,
    Versions = 4001,
    UnknownGame = 4002,
    NoRoom = 4003,
    Full = 4004,
    Replaced = 4005,
    BadRoom = 4006,
    Flooding = 4007,
    Stalled = 4008,
    NoMoreWorlds = 4009,
    BadWorld = 4010,
    BadLevel = 4011,
    Kicked = 4012,
    NoSuchCode = 4013,
    Guessing = 4014,
    Origin = 4015,
    Crashed = 4016,
    Elsewhere = 4017,
    Away = 4018,
}

/// A refusal, and the sentence that explains it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault(pub CloseCode, pub &'static str);

impl Fault {
    /// See [`MAX_CLIENT_MESSAGE_BYTES`].
    pub const OVERSIZED: Fault = Fault(CloseCode::Oversized, "a message is longer than 2048 bytes");
    /// The same token came in on another connection.
    pub const REPLACED: Fault = Fault(CloseCode::Replaced, "another tab has taken this seat");
}

/// From page to room, one to a message.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub enum ClientMessage<G: Game> {
    /// Sent when the input changes, and as a heartbeat.
    Inputs {
        /// The page's clock in milliseconds, wrapping.
        stamp: u16,
        /// The last tick that the page has heard of.
        confirmed: u32,
        /// Each holds from that many ticks after `confirmed`.
        inputs: Vec<(u16, G::Input)>,
    },
    /// See [`Game::command`].
    Command(G::Command),
    /// A line for the whole room.
    Chat(String),
    /// Asks for a snapshot.
    Resync {
        /// As in a report.
        stamp: u16,
    },
    /// The tab is hidden: send no play until the next `Resync`.
    Pause,
    /// The page warped. This and the next are only counted.
    Warped,
    /// The page's world was not the room's.
    Desynced,
    /// What a page that roams sends in place of a report.
    Movement {
        /// As in a report.
        stamp: u16,
        /// As in a report.
        confirmed: u32,
        /// Its ticks.
        reports: MoveReports<G::Input>,
    },
    /// An owner makes the world read-only for others, or opens it again.
    Lock(bool),
    /// In a game of turns: the answer to a tick, which also says that the page has shown it.
    Move {
        /// Of that tick.
        tick_low_byte: u8,
        /// The move.
        play: G::Input,
    },
    /// In a game of turns: the page has shown a tick.
    Shown {
        /// Of that tick.
        tick_low_byte: u8,
    },
    /// From a private room's maker.
    OwnerAction(OwnerAction),
    /// The visitor is going for good, so their seat is not kept.
    Leave,
}

/// What a private room's maker may do.
#[derive(Serialize, Deserialize)]
pub enum OwnerAction {
    /// Sends whoever has this name out, for good.
    Kick(String),
    /// Switches spectators' chat off, or on.
    QuietSpectators(bool),
}

/// A line of chat, with the sender as the room knows them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChatLine {
    /// The sender's.
    pub name: String,
    /// `None` for a spectator.
    pub seat: Option<Seat>,
    /// Cleaned.
    pub text: String,
}

/// From room to page. A message is any number of these; a batch or a snapshot is last and owns the rest.
#[derive(Serialize, Deserialize)]
pub enum ServerMessage {
    Batch { tick_low_byte: u8 },
    Snapshot { tick: u32, people: Vec<Person> },
    Clock(Echo),
    Welcome { room: String, name: String, seat: Option<Seat>, token: Option<String> },
    Seated(Person),
    Left(Seat),
    Chat(ChatLine),
    ChatLimited,
    Access(Access),
    Level(LevelSpec),
    History(Vec<ChatLine>),
    Moderation { is_owner: bool, are_spectators_quiet: bool },
    Turn { tenths_left: u16 },
    Refused { tick_low_byte: u8 },
}

/// What a visitor may do in a world that lasts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Access {
    /// They made it, or have its key.
    pub is_owner: bool,
    /// Only owners may change it.
    pub is_locked: bool,
    /// The relay cannot save it just now.
    pub is_unsaved: bool,
    /// Told once, to the maker alone.
    pub new_key: Option<String>,
}

/// When one of the page's stamps reached the room.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Echo {
    pub stamp: u16,
    /// Milliseconds after the room's tick 0.
    pub arrived_ms: u64,
    /// How long the echo waited in the room, which is no part of the round trip.
    pub held_ms: u16,
    /// The ticks that the room ran in its last second; 0 in its first.
    pub loop_hz: u8,
}

/// Someone with a seat, as everyone may know them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Person {
    /// Where they sit.
    pub seat: Seat,
    /// Cleaned, and unique in the room.
    pub name: String,
    /// Their connection is lost and their seat is being kept.
    pub away: bool,
}

/// Encodes a message.
pub fn encode<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    let mut bytes = Vec::new();
    append(&mut bytes, value);
    bytes
}

pub fn append<T: Serialize + ?Sized>(out: &mut Vec<u8>, value: &T) {
    let Ok(longer) = postcard::to_extend(value, std::mem::take(out)) else {
        panic!("give a game's types plain serde derives: no flatten, and no sequences of unknown length")
    };
    *out = longer;
}

pub fn take<T: DeserializeOwned>(bytes: &mut &[u8]) -> postcard::Result<T> {
    let (value, rest) = postcard::take_from_bytes(bytes)?;
    *bytes = rest;
    Ok(value)
}

/// Decodes a page's message, which must hold one value and nothing more.
pub fn whole<T: DeserializeOwned>(mut bytes: &[u8]) -> Result<T, Fault> {
    let value = take(&mut bytes).ok().filter(|_| bytes.is_empty());
    value.ok_or(Fault(CloseCode::Malformed, "a message could not be decoded"))
}

/// A time as it is stamped on a message.
pub fn stamp(now_ms: f64) -> u16 {
    now_ms as u64 as u16
}
