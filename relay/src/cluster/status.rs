//! What a relay tells the others each second. It is JSON, so that relays of different releases can share a
//! cluster, and for the same reason its keys must not change.

use crate::limits::Network;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, ops::Range};
use warpback_core::driver::{PROTOCOL, RulesId};

/// Bots fill a room's empty seats, and this many seats cost about as much as one client.
const SEATS_PER_CLIENT: usize = 8;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RelayStatus {
    /// The id of its data folder, which says what worlds it has.
    #[serde(rename = "data")]
    pub folder_id: String,
    pub protocol: u32,
    /// Its number of clients, plus the [`room_load`] of each of its rooms.
    pub load: usize,
    /// Its `max_clients`.
    pub capacity: usize,
    pub is_draining: bool,
    pub takes_clients: bool,
    pub takes_rooms: bool,
    pub games: BTreeMap<String, GameStatus>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct GameStatus {
    pub rules: u32,
    pub fingerprint: Option<u32>,
    /// Whether the relay may refuse a new named room of this game, in which case any other relay is preferred.
    pub is_crowded: bool,
    pub rooms: BTreeMap<String, RoomSummary>,
    /// The network that opened each of the rooms, in their order.
    pub openers: Vec<Option<Network>>,
    /// The options of each listed room that has others than the defaults.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub options: BTreeMap<String, String>,
}

/// One room. Every relay reads every summary each second, so it is sent as a compact list.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(from = "[u32; 6]", into = "[u32; 6]")]
pub struct RoomSummary {
    pub players: u32,
    pub seats: u32,
    pub spectators: u32,
    /// How many people are playing now, or are on their way in.
    pub active: u32,
    /// How many players have ever been sent to the room.
    pub arrivals: u32,
    /// How many seats a quick match may fill.
    pub free: u32,
}

/// Returns what a room adds to its relay's load, in units of one client.
pub fn room_load(seats: usize) -> usize {
    seats.div_ceil(SEATS_PER_CLIENT)
}

impl RelayStatus {
    /// Whether a page with these rules can play there.
    pub fn offers(&self, game: &str, rules: RulesId) -> bool {
        self.protocol == PROTOCOL
            && self.games.get(game).is_some_and(|status| {
                rules.may_be(RulesId { version: status.rules, fingerprint: status.fingerprint })
            })
    }

    /// Whether it could go on with a room of this game, if need be under other rules.
    pub fn can_inherit(&self, game: &str) -> bool {
        self.takes_rooms && self.protocol >= PROTOCOL && self.games.contains_key(game)
    }

    pub fn rooms(&self, game: &str) -> impl Iterator<Item = (&String, &RoomSummary)> + use<'_> {
        self.games.get(game).into_iter().flat_map(|status| &status.rooms)
    }

    pub fn has_room(&self, game: &str, room: &str) -> bool {
        self.games.get(game).is_some_and(|status| status.rooms.contains_key(room))
    }
}

impl RoomSummary {
    /// Returns the slots that quick matches may reserve. An arrival raises the range's start and leaves its end where it
    /// was, so a relay that has an old summary does not overfill the room.
    pub fn slots(&self) -> Range<u64> {
        self.arrivals.into()..u64::from(self.arrivals) + u64::from(self.free)
    }
}

impl From<[u32; 6]> for RoomSummary {
    fn from([players, seats, spectators, active, arrivals, free]: [u32; 6]) -> Self {
        Self { players, seats, spectators, active, arrivals, free }
    }
}

impl From<RoomSummary> for [u32; 6] {
    fn from(room: RoomSummary) -> Self {
        [room.players, room.seats, room.spectators, room.active, room.arrivals, room.free]
    }
}
