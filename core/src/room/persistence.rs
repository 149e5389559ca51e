//! A room that is a persistent world: loading and saving it, and telling people whether they may edit it.
//! `session/ownership.rs` decides that.

use super::{ConnectionId, Room};
use crate::{
    api::{Change, Game, Part},
    protocol::{Access, ServerMessage},
};

impl<G: Game> Room<G> {
    /// Loads a stored world. Call it before anyone has joined.
    pub fn restore(&mut self, parts: Vec<Part>, is_locked: bool) -> Result<(), String> {
        self.session.ownership.restore_world_lock(is_locked);
        self.simulation.restore(parts)
    }

    /// Returns the parts of the world that have changed since the last call.
    pub fn save(&mut self) -> Vec<Part> {
        self.simulation.save()
    }

    /// Says whether the driver is failing to store the world. Everyone is told when that changes.
    pub fn set_unsaved(&mut self, is_unsaved: bool) {
        if self.is_unsaved != is_unsaved {
            self.is_unsaved = is_unsaved;
            self.send_access_to_all();
        }
    }

    /// Makes a connection an owner of the world. With `new_key`, they have just made the world, and are sent that key.
    pub fn grant_owner(&mut self, id: ConnectionId, new_key: Option<String>) {
        if let Some(connection) = self.connections.get_mut(id) {
            connection.member.identity.has_world_key = true;
            self.send_access(id, new_key);
        }
    }

    /// Makes the world read-only for all but its owners, or opens it again, if one of them asks.
    pub(super) fn lock_world(&mut self, id: ConnectionId, is_locked: bool) {
        let Some(asker) = self.connections.get(id) else { return };
        if self.session.ownership.set_world_lock(&asker.member.identity, is_locked) {
            self.events.lock = Some(is_locked);
            self.send_access_to_all();
        }
    }

    /// Tells a connection what it may do in the world, and tells the rules the same.
    pub(super) fn send_access(&mut self, id: ConnectionId, new_key: Option<String>) {
        let Some(connection) = self.connections.get_mut(id) else { return };
        let ownership = &self.session.ownership;
        connection.queue(&ServerMessage::Access(Access {
            is_owner: connection.member.identity.has_world_key,
            is_locked: ownership.is_world_locked(),
            is_unsaved: self.is_unsaved,
            new_key,
        }));
        if let Some(seat) = connection.member.seat {
            self.simulation
                .queue(Change::Permit(seat, ownership.may_edit_world(&connection.member.identity)));
        }
    }

    fn send_access_to_all(&mut self) {
        let ids: Vec<_> = self.connections.iter().map(|connection| connection.id).collect();
        for id in ids {
            self.send_access(id, None);
        }
    }
}
