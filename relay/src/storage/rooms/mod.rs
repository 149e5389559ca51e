//! Stored rooms: those that are in play, so that they outlast the relay's process, and the private ones that are parked.
//! `room/storing` in the core has the format of their records.

mod changes;
mod parked;
pub(super) mod table;

pub use changes::{Records, RoomChanges};
pub use parked::{PARKING, ParkedRooms};

use crate::{
    limits::Network,
    system::{random, unix_seconds},
};
use warpback_core::driver::StoredRoom;

/// Tells the copies of one room from another room of the same name, and the newer of two copies from the older.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lineage {
    /// A random number that the room keeps for as long as it exists.
    pub id: i64,
    /// How many times a relay has taken the room from Redis.
    pub epoch: u32,
}

impl Lineage {
    /// Makes the lineage of a new room.
    pub fn begin() -> Self {
        Self { id: (random() >> 1) as i64, epoch: 0 }
    }
}

/// What is stored of a room beside its records.
#[derive(Clone)]
pub struct Label {
    pub game: String,
    pub name: String,
    pub lineage: Lineage,
    /// The id of its stored world. A world that has been deleted, or imported again, has another.
    pub world: Option<i64>,
    /// The network whose share it is part of.
    pub opener: Option<Network>,
    /// How many relays in a row have died while they were resuming it.
    pub failed_resumes: u32,
    /// Whether it is an empty room that is private, or that a site has made.
    pub is_parked: bool,
    /// When its checkpoint was taken, in seconds since 1970.
    pub saved_at: i64,
}

impl Label {
    pub fn new(game: &str, name: &str, lineage: Lineage) -> Self {
        let (game, name, saved_at) = (game.into(), name.into(), unix_seconds());
        Self { game, name, lineage, world: None, opener: None, failed_resumes: 0, is_parked: false, saved_at }
    }
}

/// A room as it is stored.
#[derive(Clone)]
pub struct KeptRoom {
    pub label: Label,
    pub records: StoredRoom,
}
