//! Carries out what a private room's owner asks for. `session/ownership.rs` says who that is.

use super::{ConnectionId, Room, connection::Connection};
use crate::{
    api::Game,
    protocol::{OwnerAction, ServerMessage},
    session::Session,
};

impl<G: Game> Room<G> {
    /// Gives the room an owner, who is the first to sit down.
    pub fn make_private(&mut self) {
        self.session.ownership.make_private();
    }

    /// Returns the connections that have been kicked since the last call, for the driver to close with
    /// [`KICKED`](crate::session::KICKED).
    pub fn take_kicked(&mut self) -> Vec<ConnectionId> {
        std::mem::take(&mut self.kicked)
    }

    /// Does what a connection asks if it is the owner's, and nothing otherwise.
    pub(super) fn moderate(&mut self, id: ConnectionId, action: OwnerAction, now: f64) {
        let Some(Connection { member: asker, .. }) = self.connections.get_mut(id) else { return };
        if !self.session.ownership.owns_room(asker.seat) {
            return;
        }
        match action {
            OwnerAction::QuietSpectators(are_quiet) => {
                self.session.chat.are_spectators_quiet = are_quiet;
                self.send_moderation_to_all();
            }
            OwnerAction::Kick(name) if name == asker.name => {}
            OwnerAction::Kick(name) => {
                let owner_source = asker.source;
                self.kick(&name, owner_source, now);
            }
        }
    }

    pub(super) fn send_moderation_to_all(&mut self) {
        for connection in self.connections.iter_mut() {
            send_moderation(&self.session, connection);
        }
    }

    /// Removes everyone who has this name, whether they are connected or away, and bans them.
    fn kick(&mut self, name: &str, owner_source: u64, now: f64) {
        let named = self.connections.iter().filter(|connection| connection.member.name == name);
        let ids: Vec<_> = named.map(|connection| connection.id).collect();
        let mut last_kicked = None;
        for id in ids {
            last_kicked = self.remove(id, now);
            self.kicked.push(id);
        }
        for (_, holder) in self.session.seating.holders_mut().filter(|(_, holder)| holder.name == name) {
            holder.give_up();
        }
        self.session.bans.add(name, last_kicked.as_ref(), owner_source);
    }
}

/// Tells a connection whether it owns the room, and whether spectators may chat.
pub(super) fn send_moderation(session: &Session, connection: &mut Connection) {
    connection.queue(&ServerMessage::Moderation {
        is_owner: session.ownership.owns_room(connection.member.seat),
        are_spectators_quiet: session.chat.are_spectators_quiet,
    });
}
