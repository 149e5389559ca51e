//! Carries out what those who are in charge of a room ask for. `session/ownership.rs` says who they are.

use super::{ConnectionId, Room};
use crate::{
    api::Game,
    protocol::{OwnerAction, PlayerId, Role, ServerMessage},
};

impl<G: Game> Room<G> {
    /// Marks the room as private, and gives it to the player who made it, if a player did. A persistent world belongs to
    /// whoever has its key instead.
    pub fn make_private(&mut self, owner: Option<PlayerId>) {
        self.session.ownership.make_private(owner.filter(|_| !G::LASTS));
    }

    /// Marks the room as one that quick match sends people to.
    pub fn make_public(&mut self) {
        self.session.admission.is_public = true;
    }

    /// Returns the connections that have been kicked since the last call, for the driver to close with
    /// [`KICKED`](crate::session::KICKED).
    pub fn take_kicked(&mut self) -> Vec<ConnectionId> {
        std::mem::take(&mut self.kicked)
    }

    /// Does what a connection asks if its role allows that, and nothing otherwise.
    pub(super) fn moderate(&mut self, id: ConnectionId, action: OwnerAction, now: f64) {
        let Some(asker) = self.connections.get(id) else { return };
        let role = self.session.ownership.role_of(&asker.member.identity);
        if role == Role::Member {
            return;
        }
        match action {
            OwnerAction::Kick { player, bans_address } => {
                if self.role_of_player(player) < role {
                    self.kick(player, now);
                    self.session.admission.ban(player, bans_address, role);
                }
                return;
            }
            OwnerAction::Unban(player) => return self.session.admission.unban(player, role),
            OwnerAction::HandOver(player) if role >= Role::Owner && self.is_here(player) => {
                self.session.ownership.hand_over(player);
            }
            OwnerAction::HandOver(_) => return,
            OwnerAction::Close(is_closed) => self.session.admission.set_closed(is_closed),
            OwnerAction::QuietSpectators(are_quiet) => self.session.chat.are_spectators_quiet = are_quiet,
        }
        self.send_moderation_to_all();
    }

    /// Has a seated player stand in for an absent owner. A world has no stand-in, because its first visitor may be anybody.
    pub(super) fn update_stand_in(&mut self, now: f64) {
        let Some(owner) = self.session.ownership.owner().filter(|_| !G::LASTS) else { return };
        let is_owner_here = self.is_here(owner);
        let seated = self.session.seating.holders().filter(|(_, holder)| !holder.is_gone());
        if self.session.ownership.update_stand_in(
            is_owner_here,
            seated.map(|(_, holder)| holder.identity.player),
            now,
        ) {
            self.send_moderation_to_all();
        }
    }

    fn send_moderation_to_all(&mut self) {
        for connection in self.connections.iter_mut() {
            connection
                .queue(&ServerMessage::Moderation(self.session.moderation_for(&connection.member.identity)));
        }
    }

    /// Whether a player has a connection, or a seat that is being kept.
    fn is_here(&self, player: PlayerId) -> bool {
        self.connections.of_player(player).next().is_some() || self.session.seating.kept_for(player).is_some()
    }

    /// Returns the greatest role that a player has in any of their windows.
    fn role_of_player(&self, player: PlayerId) -> Role {
        let ownership = &self.session.ownership;
        let connected = self.connections.of_player(player).map(|connection| &connection.member.identity);
        let seated = self.session.seating.holders().map(|(_, holder)| &holder.identity);
        let identities = connected.chain(seated.filter(|identity| identity.player == player));
        identities.map(|identity| ownership.role_of(identity)).fold(ownership.role_of_id(player), Role::max)
    }

    /// Removes every window and every seat of a player.
    fn kick(&mut self, player: PlayerId, now: f64) {
        let ids: Vec<_> = self.connections.of_player(player).map(|connection| connection.id).collect();
        for id in ids {
            if let Some(member) = self.remove(id, now) {
                // In a room of thousands, the room may have forgotten that they joined.
                self.session.admission.remember(&member.identity, &member.name.shown);
            }
            self.kicked.push(id);
        }
        self.free_seats_of(player);
    }
}
