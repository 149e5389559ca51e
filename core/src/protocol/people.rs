//! What a room says of its people, and what those who are in charge of it may ask.

use super::PlayerId;
use crate::api::Seat;
use serde::{Deserialize, Serialize};

/// What everyone in a room is told about a person who has a seat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Person {
    /// Where they sit.
    pub seat: Seat,
    /// Who they are. One player may have several seats, each in a window of its own.
    pub player: PlayerId,
    /// Their name, cleaned and made unique in the room.
    pub name: String,
    /// Whether their connection is lost, and their seat is being kept for them.
    pub away: bool,
}

/// A line of chat. The room adds the sender, so a client cannot speak as someone else.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChatLine {
    /// The sender's id.
    pub player: PlayerId,
    /// The sender's name.
    pub name: String,
    /// The sender's seat, or `None` for a spectator.
    pub seat: Option<Seat>,
    /// What they said, after cleaning.
    pub text: String,
}

/// A person's powers in a room, from the least to the greatest. Any role but the first may moderate, and may act only
/// on people who have a lesser role.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// They have no powers.
    Member,
    /// They look after a private room while its owner is absent.
    StandIn,
    /// They made the private room, or it was handed over to them.
    Owner,
    /// They have the key to the room's persistent world.
    WorldOwner,
    /// Their ticket makes them a moderator.
    Moderator,
}

/// How a room is being moderated, as one client is told.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Moderation {
    /// This client's role.
    pub role: Role,
    /// Whether the room is entered by a code.
    pub is_private: bool,
    /// Who owns the room, whether or not they are in it.
    pub owner: Option<PlayerId>,
    /// Whether spectators' chat is switched off.
    pub are_spectators_quiet: bool,
    /// Whether only those who have been in the room before are let in.
    pub is_closed: bool,
}

/// What someone who may moderate a room can ask of it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum OwnerAction {
    /// Sends a player out of the room, and bans their id.
    Kick {
        /// Who is sent out.
        player: PlayerId,
        /// Whether newcomers from their network address are refused as well.
        bans_address: bool,
    },
    /// Lifts a player's ban.
    Unban(PlayerId),
    /// Makes someone who is in the room its owner. A stand-in may not ask this.
    HandOver(PlayerId),
    /// Closes the room to newcomers, or opens it again.
    Close(bool),
    /// Switches spectators' chat off, or on again.
    QuietSpectators(bool),
}

/// A part of the list of everyone in a room, in rising order of id. A room may have thousands of spectators, so the list
/// is sent only to a client that asks, and a page at a time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PeoplePage {
    /// The id that the page starts after, or `None` if it is the first.
    pub after: Option<PlayerId>,
    /// One line for each player, however many windows they have open.
    pub people: Vec<Attendee>,
    /// Whether nobody comes after these.
    pub is_last: bool,
}

/// One line of the list of everyone in a room.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the fields are named for what they hold")]
pub struct Attendee {
    pub player: PlayerId,
    pub name: String,
    pub status: AttendeeStatus,
    pub role: Role,
}

/// What someone on the list is doing. A player who has several windows is listed by the first of these that applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AttendeeStatus {
    /// Their id is banned. Only those who may moderate are told of bans.
    Banned,
    /// Their id and their network address are banned.
    BannedWithAddress,
    /// They have a seat and a connection.
    Playing,
    /// They are a spectator.
    Watching,
    /// Their connection is lost, and their seat is being kept.
    Away,
}
