//! What a relay tells the others each second. It is JSON, so that relays of different releases can share an arcade.

use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, ops::Range};
use warpback_core::driver::PROTOCOL;

/// Bots fill a room's seats, and this many cost about as much as a client.
const SEATS_A_CLIENT: usize = 8;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RelayStatus {
    /// The id of its data folder.
    pub data: String,
    pub protocol: u32,
    /// Its clients, and what its rooms [weigh](weight).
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
    /// It may well refuse a new named room of this game, so any other relay is preferred.
    pub is_crowded: bool,
    pub rooms: BTreeMap<String, RoomSummary>,
}

/// One room. Every relay reads every one each second, so it travels as a list.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(from = "[u32; 6]", into = "[u32; 6]")]
pub struct RoomSummary {
    pub players: u32,
    pub seats: u32,
    pub spectators: u32,
    /// Those who are playing or on their way.
    pub lively: u32,
    /// The players who have ever been let in.
    pub came: u32,
    /// The seats that a quick match may fill.
    pub free: u32,
}

/// A room's load, in clients.
pub fn weight(seats: usize) -> usize {
    seats.div_ceil(SEATS_A_CLIENT)
}

impl RelayStatus {
    /// Whether a page with these rules can play there.
    pub fn offers(&self, game: &str, rules: u32) -> bool {
        self.protocol == PROTOCOL && self.games.get(game).is_some_and(|offer| offer.rules == rules)
    }

    pub fn rooms(&self, game: &str) -> impl Iterator<Item = (&String, &RoomSummary)> + use<'_> {
        self.games.get(game).into_iter().flat_map(|offer| &offer.rooms)
    }

    pub fn lists(&self, game: &str, room: &str) -> bool {
        self.games.get(game).is_some_and(|offer| offer.rooms.contains_key(room))
    }
}

impl RoomSummary {
    /// An arrival leaves its end where it was, so an old bulletin does not overfill the room.
    pub fn slots(&self) -> Range<u64> {
        self.came.into()..u64::from(self.came) + u64::from(self.free)
    }
}

impl From<[u32; 6]> for RoomSummary {
    fn from([players, seats, spectators, lively, came, free]: [u32; 6]) -> Self {
        Self { players, seats, spectators, lively, came, free }
    }
}

impl From<RoomSummary> for [u32; 6] {
    fn from(room: RoomSummary) -> Self {
        [room.players, room.seats, room.spectators, room.lively, room.came, room.free]
    }
}
