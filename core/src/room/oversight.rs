//! What the relay's host can see of a room and do in it, over the heads of the people who are in charge of it.

use super::{ConnectionId, Room};
use crate::{
    api::{Game, Seat},
    protocol::{ChatLine, ClientMessage, JoinRequest, PlayerId, ServerMessage},
    session::{Identity, LINE_LENGTH, TextCleaner, clean_name},
};

/// Service requests past this many are dropped, until the driver has taken them.
const MAX_SERVICE_REQUESTS: usize = 256;

/// The kinds of text that one person can put before the others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Speech {
    /// A line of chat.
    Chat,
    /// Their own name.
    Name,
}

impl Speech {
    /// Returns typed text as the others would see it.
    pub fn clean(self, typed: &str, cleaner: TextCleaner) -> String {
        match self {
            Self::Chat => cleaner.clean(typed, LINE_LENGTH),
            Self::Name => clean_name(cleaner, typed),
        }
    }
}

/// Decides whether cleaned text may be shown. If not, it returns the service message that tells its sender why.
pub type Screen<'a> = &'a dyn Fn(Speech, &str) -> Result<(), String>;

/// Returns the text in a message that other people would be shown.
pub fn speech_in<G: Game>(message: &ClientMessage<G>) -> Option<(Speech, &str)> {
    match message {
        ClientMessage::Chat(typed) => Some((Speech::Chat, typed)),
        ClientMessage::Rename(typed) => Some((Speech::Name, typed)),
        _ => None,
    }
}

/// The person behind one open connection.
pub struct Present<'a> {
    /// Who they are.
    pub identity: &'a Identity,
    /// The name that the room shows.
    pub name: &'a str,
    /// Their seat, or `None` for a spectator.
    pub seat: Option<Seat>,
}

impl<G: Game> Room<G> {
    /// Returns the person behind a connection, unless it has left the room.
    pub fn person(&self, id: ConnectionId) -> Option<Present<'_>> {
        let member = &self.connections.get(id)?.member;
        Some(Present { identity: &member.identity, name: &member.name.shown, seat: member.seat })
    }

    /// Returns the last lines of chat, oldest first.
    pub fn recent_chat(&self) -> Vec<ChatLine> {
        self.session.chat.history()
    }

    /// Marks the room as one that the host's site has made. With a guest list, nobody else may come in.
    pub fn mark_made_by_site(&mut self, guest_list: Option<Vec<PlayerId>>) {
        self.session.admission.is_made_by_site = true;
        self.session.admission.guest_list = guest_list;
    }

    /// Whether [`mark_made_by_site`](Self::mark_made_by_site) has been called on this room, or on the one that it was resumed from.
    pub fn is_made_by_site(&self) -> bool {
        self.session.admission.is_made_by_site
    }

    /// Notes that people at different addresses have asked for a room of this size.
    pub fn agree_on_size(&mut self) {
        self.session.admission.is_size_agreed = true;
    }

    /// Whether [`agree_on_size`](Self::agree_on_size) has been called.
    pub fn is_size_agreed(&self) -> bool {
        self.session.admission.is_size_agreed
    }

    /// Whether the room's own bans and rules would let someone in, if it had a seat for them.
    pub fn would_admit(&self, request: &JoinRequest, identity: &Identity) -> bool {
        self.session.check_admission(request, identity).is_ok()
    }

    /// Returns the name under which a player was last in the room.
    pub fn last_name_of(&self, player: PlayerId) -> Option<&str> {
        self.session.admission.last_name_of(player)
    }

    /// Removes a connection, and does not keep its seat. The driver closes it.
    pub fn expel(&mut self, id: ConnectionId, now: f64) {
        self.simulation.notice_activity(now);
        let seat = self.remove(id, now).and_then(|member| member.seat);
        if let Some(holder) = seat.and_then(|seat| self.session.seating.get_mut(seat)) {
            holder.send_out();
        }
    }

    /// Frees every seat of a player who has no connection left.
    pub fn free_seats_of(&mut self, player: PlayerId) {
        for (_, holder) in self.session.seating.holders_mut() {
            if holder.identity.player == player {
                holder.send_out();
            }
        }
    }

    /// Sends a page's script a message from the relay.
    pub fn send_service(&mut self, id: ConnectionId, message: String, now: f64) {
        self.simulation.notice_activity(now);
        if let Some(connection) = self.connections.get_mut(id) {
            connection.queue(&ServerMessage::Service(message));
        }
    }

    /// Returns what pages' scripts have asked of the relay since the last call.
    pub fn take_service_requests(&mut self) -> Vec<(ConnectionId, String)> {
        std::mem::take(&mut self.service_requests)
    }

    pub(super) fn note_service_request(&mut self, id: ConnectionId, request: String) {
        if self.service_requests.len() < MAX_SERVICE_REQUESTS {
            self.service_requests.push((id, request));
        }
    }
}
