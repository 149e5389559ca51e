//! The messages that follow the handshake. Postcard numbers variants by their order, so add new ones at the end.

use super::MoveReports;
use crate::api::{Game, LevelSpec, Seat};
use serde::{Deserialize, Serialize};

/// What a client sends to its room. Each WebSocket message holds one.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub enum ClientMessage<G: Game> {
    /// The player's input changes. With none, it is the client's heartbeat.
    Inputs {
        /// The client's clock in milliseconds, wrapping. The room echoes it for clock sync.
        stamp: u16,
        /// The last tick that the client has received, which acknowledges it.
        confirmed: u32,
        /// Each input, with the number of ticks after `confirmed` from which it is held.
        inputs: Vec<(u16, G::Input)>,
    },
    /// See [`Game::command`].
    Command(G::Command),
    /// A line of chat for the whole room.
    Chat(String),
    /// Asks for a snapshot.
    Resync {
        /// The client's clock, as in `Inputs`.
        stamp: u16,
    },
    /// The tab is hidden, so the room should send no batches until the next `Resync`.
    Pause,
    /// The player warped. The room only counts this, for its metrics.
    Warped,
    /// The client's state was not the room's. The room only counts this, for its metrics.
    Desynced,
    /// With client-side movement, this is sent in place of `Inputs`.
    Movement {
        /// The client's clock, as in `Inputs`.
        stamp: u16,
        /// The last tick that the client has received, as in `Inputs`.
        confirmed: u32,
        /// The ticks that the client has moved since its last message.
        reports: MoveReports<G::Input>,
    },
    /// A world's owner makes it read-only for others, or opens it again.
    Lock(bool),
    /// In a turn-based game, a move. It also does the work of `Shown`.
    Move {
        /// The low byte of the tick that the move answers, so that a late or repeated move changes nothing.
        tick_low_byte: u8,
        /// The move.
        play: G::Input,
    },
    /// In a turn-based game, the page has finished animating a tick, so the next turn need not wait for it.
    Shown {
        /// The low byte of that tick.
        tick_low_byte: u8,
    },
    /// A private room's owner moderates it.
    OwnerAction(OwnerAction),
    /// The person is leaving for good, so their seat need not be kept.
    Leave,
}

/// What a private room's owner may do.
#[derive(Serialize, Deserialize)]
pub enum OwnerAction {
    /// Sends whoever has this name out of the room, and bans them from it.
    Kick(String),
    /// Switches spectators' chat off, or on again.
    QuietSpectators(bool),
}

/// What a room sends to a client. Each WebSocket message holds any number of these.
///
/// A `Batch` or a `Snapshot` comes last, and the bytes after it are its content, in the replicator's own format.
#[derive(Serialize, Deserialize)]
pub enum ServerMessage {
    /// The next few ticks. The low byte of the last one lets the client notice a gap.
    Batch { tick_low_byte: u8 },
    /// The state to start again from, with everyone who has a seat.
    Snapshot { tick: u32, people: Vec<Person> },
    /// A sample for clock sync.
    Clock(Echo),
    /// The answer to a join. A spectator has no seat and no token.
    Welcome { room: String, name: String, seat: Option<Seat>, token: Option<String> },
    /// Someone has taken a seat, lost their connection or come back.
    Seated(Person),
    /// A seat has been freed.
    Left(Seat),
    /// Someone has said something.
    Chat(ChatLine),
    /// This client's last line was over the rate limit, and was dropped.
    ChatLimited,
    /// What this client may do in a persistent world.
    Access(Access),
    /// The level of the snapshot that follows.
    Level(LevelSpec),
    /// The last lines of chat, for someone who has just joined.
    History(Vec<ChatLine>),
    /// In a private room, whether this client owns it, and whether spectators may chat.
    Moderation { is_owner: bool, are_spectators_quiet: bool },
    /// In a turn-based game, the turn is open, with this many tenths of a second left.
    Turn { tenths_left: u16 },
    /// In a turn-based game, this client's move in answer to that tick was refused.
    Refused { tick_low_byte: u8 },
}

/// A line of chat. The room adds the sender, so a client cannot speak as someone else.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChatLine {
    /// The sender's name.
    pub name: String,
    /// The sender's seat, or `None` for a spectator.
    pub seat: Option<Seat>,
    /// What they said, after cleaning.
    pub text: String,
}

/// What a client may do in a persistent world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Access {
    /// Whether they made the world, or have its key.
    pub is_owner: bool,
    /// Whether only its owners may edit it.
    pub is_locked: bool,
    /// Whether the relay is failing to save it.
    pub is_unsaved: bool,
    /// The world's key. It is sent once, and only to the person who made the world.
    pub new_key: Option<String>,
}

/// A clock sync sample: when one of the client's time stamps reached the room.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Echo {
    /// The stamp that the client sent.
    pub stamp: u16,
    /// When it arrived, in milliseconds after the room's tick 0.
    pub arrived_ms: u64,
    /// How long it waited in the room for this reply, which is no part of the round trip.
    pub held_ms: u16,
    /// How many ticks the room ran in its last second, or 0 during its first.
    pub loop_hz: u8,
}

/// What everyone in a room is told about a person who has a seat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Person {
    /// Where they sit.
    pub seat: Seat,
    /// Their name, cleaned and made unique in the room.
    pub name: String,
    /// Whether their connection is lost, and their seat is being kept for them.
    pub away: bool,
}

/// Shortens a time to the wrapping 16 bits that a message carries.
pub fn stamp(now_ms: f64) -> u16 {
    now_ms as u64 as u16
}
