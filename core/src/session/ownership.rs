//! Who is in charge of a room. See [`Role`] for the roles and their order.
//!
//! A private room's owner and stand-in are player ids, so those roles outlast a connection. A world's key and a
//! moderator's ticket are shown by each connection, and count for that connection alone.

use super::{Identity, seating::GRACE_MS};
use crate::protocol::{PlayerId, Role};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Ownership {
    is_private: bool,
    owner: Option<PlayerId>,
    stand_in: Option<PlayerId>,
    /// Until this time the owner counts as present, because they were watching and may only be reloading.
    owner_expected_until: Option<f64>,
    is_world_locked: bool,
}

impl Ownership {
    /// Marks the room as private. It has no `owner` if the host's site has made it, or if it is a world, whose key says who owns it.
    pub fn make_private(&mut self, owner: Option<PlayerId>) {
        self.is_private = true;
        self.owner = owner;
    }

    pub fn is_private(&self) -> bool {
        self.is_private
    }

    pub fn owner(&self) -> Option<PlayerId> {
        self.owner
    }

    pub fn role_of(&self, identity: &Identity) -> Role {
        if identity.is_moderator() {
            Role::Moderator
        } else if identity.has_world_key {
            Role::WorldOwner
        } else {
            self.role_of_id(identity.player)
        }
    }

    /// Returns the role that a player has by their id alone, with no key or ticket.
    pub fn role_of_id(&self, player: PlayerId) -> Role {
        if self.owner == Some(player) {
            Role::Owner
        } else if self.stand_in == Some(player) {
            Role::StandIn
        } else {
            Role::Member
        }
    }

    pub fn hand_over(&mut self, player: PlayerId) {
        self.owner = Some(player);
        self.stand_in = None;
    }

    /// Gives an owner who was only watching as long to come back as a player's seat is kept.
    pub fn note_spectator_left(&mut self, player: PlayerId, now: f64) {
        if self.owner == Some(player) {
            self.owner_expected_until = Some(now + GRACE_MS);
        }
    }

    /// Appoints a stand-in while the owner is absent, and dismisses them when the owner is back. A stand-in stays for as
    /// long as they are among the `candidates`, of which the first is otherwise chosen. Returns whether anything changed.
    pub fn update_stand_in(
        &mut self,
        is_owner_here: bool,
        candidates: impl Iterator<Item = PlayerId>,
        now: f64,
    ) -> bool {
        self.owner_expected_until.take_if(|until| is_owner_here || now >= *until);
        let before = self.stand_in.take();
        if !is_owner_here && self.owner_expected_until.is_none() {
            self.stand_in = candidates.min_by_key(|candidate| Some(*candidate) != before);
        }
        self.stand_in != before
    }

    pub fn is_world_locked(&self) -> bool {
        self.is_world_locked
    }

    /// Sets the lock as it was stored with the world.
    pub fn restore_world_lock(&mut self, is_locked: bool) {
        self.is_world_locked = is_locked;
    }

    /// Locks or unlocks the world, if someone who has its key asks. Returns whether anything changed.
    pub fn set_world_lock(&mut self, asker: &Identity, is_locked: bool) -> bool {
        let is_change = asker.has_world_key && self.is_world_locked != is_locked;
        if is_change {
            self.is_world_locked = is_locked;
        }
        is_change
    }

    pub fn may_edit_world(&self, identity: &Identity) -> bool {
        !self.is_world_locked || identity.has_world_key
    }
}
