//! Who is in charge. There are two separate roles, and both belong to a seat.
//!
//! - A private room has one *room owner*, who can kick people and silence spectators.
//! - A persistent world has any number of *world owners*, who have shown its key and can make it read-only for others.

use crate::api::Seat;
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub struct Ownership {
    is_private: bool,
    room_owner: Option<Seat>,
    world_owners: Vec<Seat>,
    is_world_locked: bool,
}

impl Ownership {
    /// Gives the room an owner, who is the next person to sit down.
    pub fn make_private(&mut self) {
        self.is_private = true;
    }

    pub fn is_private(&self) -> bool {
        self.is_private
    }

    /// A spectator, who has no seat, owns nothing.
    pub fn owns_room(&self, seat: Option<Seat>) -> bool {
        seat.is_some() && seat == self.room_owner
    }

    pub fn owns_world(&self, seat: Option<Seat>) -> bool {
        seat.is_some_and(|seat| self.world_owners.contains(&seat))
    }

    pub fn add_world_owner(&mut self, seat: Seat) {
        if !self.world_owners.contains(&seat) {
            self.world_owners.push(seat);
        }
    }

    pub fn is_world_locked(&self) -> bool {
        self.is_world_locked
    }

    /// Sets the lock as it was stored with the world.
    pub fn restore_world_lock(&mut self, is_locked: bool) {
        self.is_world_locked = is_locked;
    }

    /// Locks or unlocks the world, if one of its owners asks. Returns whether anything changed.
    pub fn set_world_lock(&mut self, asker: Option<Seat>, is_locked: bool) -> bool {
        let is_change = self.owns_world(asker) && self.is_world_locked != is_locked;
        if is_change {
            self.is_world_locked = is_locked;
        }
        is_change
    }

    pub fn may_edit_world(&self, seat: Seat) -> bool {
        !self.is_world_locked || self.owns_world(Some(seat))
    }

    pub(super) fn note_seated(&mut self, seat: Seat) {
        if self.is_private && self.room_owner.is_none() {
            self.room_owner = Some(seat);
        }
    }

    /// Takes a freed seat's roles away. If it owned the room, `heir` inherits that, and this returns true.
    pub(super) fn note_vacated(&mut self, seat: Seat, heir: Option<Seat>) -> bool {
        self.world_owners.retain(|owner| *owner != seat);
        let was_room_owner = self.room_owner == Some(seat);
        if was_room_owner {
            self.room_owner = heir;
        }
        was_room_owner
    }
}
