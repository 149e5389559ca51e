//! A room whose world lasts: what is to be saved, who owns it, and who may change it.

use super::{ConnectionId, Room};
use crate::{
    Game, Part,
    api::state::Change,
    protocol::{Access, ServerMessage, encode},
};

impl<G: Game> Room<G> {
    /// Takes up a stored world, before anyone has joined.
    pub fn restore(&mut self, parts: Vec<Part>, is_locked: bool) -> Result<(), String> {
        self.is_locked = is_locked;
        self.world.game.restore(&parts)
    }

    /// What has changed since the last call.
    pub fn save(&mut self) -> Vec<Part> {
        self.world.game.save()
    }

    /// Tells everyone when saving stops, and when it goes on again.
    pub fn set_unsaved(&mut self, is_unsaved: bool) {
        if std::mem::replace(&mut self.is_unsaved, is_unsaved) != is_unsaved {
            (0..self.members.len()).for_each(|index| self.grant_access(index, None));
        }
    }

    /// A member has shown the world's key or, with `new_key`, has made the world and is handed it.
    pub fn grant_owner(&mut self, id: ConnectionId, new_key: Option<String>) {
        let Some(index) = self.index_of(id) else { return };
        if let Some(sitter) = self.seating.get_mut(self.members[index].seat) {
            sitter.is_owner = true;
            self.grant_access(index, new_key);
        }
    }

    /// Makes the world read-only for all but its owners, or open again, if an owner asks.
    pub(super) fn lock(&mut self, index: usize, is_locked: bool) {
        if self.is_owner(index) && std::mem::replace(&mut self.is_locked, is_locked) != is_locked {
            self.news.lock = Some(is_locked);
            (0..self.members.len()).for_each(|index| self.grant_access(index, None));
        }
    }

    /// Tells a member, and the rules, what the member may do.
    pub(super) fn grant_access(&mut self, index: usize, new_key: Option<String>) {
        let (is_owner, is_locked, is_unsaved) = (self.is_owner(index), self.is_locked, self.is_unsaved);
        let member = &mut self.members[index];
        member.tell(&encode(&ServerMessage::Access(Access { is_owner, is_locked, is_unsaved, new_key })));
        self.changes.extend(member.seat.map(|seat| Change::Permit(seat, is_owner || !is_locked)));
    }

    fn is_owner(&self, index: usize) -> bool {
        self.seating.get(self.members[index].seat).is_some_and(|sitter| sitter.is_owner)
    }
}
