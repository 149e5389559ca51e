//! Connections that come and go.

use super::{ConnectionId, Room};
use crate::{
    api::{Change, Game, Seat},
    protocol::{CloseCode, Fault, JoinRequest, ServerMessage},
    session::{Applicant, KICKED, Member},
    simulation::Presence,
};

/// A new connection that is asking to join.
pub struct Arrival<'a> {
    /// An id that no other connection in this room has.
    pub id: ConnectionId,
    /// What it asked for in its first message.
    pub request: &'a JoinRequest,
    /// An unguessable token, which becomes this person's if they take a new seat.
    pub fresh_token: String,
    /// A hash of its network address, so that bans and the chat limit survive a rejoin.
    pub source: u64,
}

impl<G: Game> Room<G> {
    /// Lets a connection in. If its token takes a seat from a connection that is still open, as after a reload, this
    /// returns that one for the driver to close.
    pub fn join(&mut self, arrival: Arrival, now: f64) -> Result<Option<ConnectionId>, Fault> {
        self.simulation.notice_activity(now);
        let Arrival { id, request, fresh_token, source } = arrival;
        let kept_seat = self.session.kept_seat(request);
        if kept_seat.is_none() && self.session.bans.bars(&request.name, source, self.cleaner) {
            return Err(KICKED);
        }
        if request.spectate
            && self.connections.spectators().count() >= self.simulation.pacing().max_spectators
        {
            return Err(Fault(CloseCode::Full, "the room has all the spectators that it can take"));
        }
        let replaced = kept_seat.and_then(|seat| self.connections.in_seat(seat));
        if let Some(replaced) = replaced {
            self.remove(replaced, now);
        }

        let spectator_names = self.connections.spectators().map(|spectator| spectator.name.as_str());
        let member =
            self.session.admit(Applicant { request, fresh_token, source }, spectator_names, self.cleaner)?;
        if let Some(seat) = member.seat {
            if kept_seat.is_none() {
                self.simulation.queue(Change::Join(seat));
            }
            self.simulation.set_presence(seat, Presence::Connected);
            self.announce_holder(seat);
        }
        self.welcome(id, member, request.stamp, now);
        Ok(replaced)
    }

    /// Tells the room that a connection has ended. Its seat is kept for a while.
    pub fn leave(&mut self, id: ConnectionId, now: f64) {
        self.simulation.notice_activity(now);
        let Some(seat) = self.remove(id, now).and_then(|member| member.seat) else { return };
        if let Some(holder) = self.session.seating.get_mut(seat) {
            holder.mark_away(now);
        }
        self.simulation.set_presence(seat, Presence::Absent);
        self.announce_holder(seat);
    }

    /// Returns the connections that have said that they are leaving since the last call, for the driver to close.
    pub fn take_departed(&mut self) -> Vec<ConnectionId> {
        std::mem::take(&mut self.departed)
    }

    /// Removes a connection that is leaving for good, so its seat is not kept.
    pub(super) fn depart(&mut self, id: ConnectionId, now: f64) {
        let seat = self.remove(id, now).and_then(|member| member.seat);
        if let Some(holder) = seat.and_then(|seat| self.session.seating.get_mut(seat)) {
            holder.give_up();
        }
        self.departed.push(id);
    }

    /// Removes a connection, and leaves its seat as it is.
    pub(super) fn remove(&mut self, id: ConnectionId, now: f64) -> Option<Member> {
        let member = self.connections.remove(id)?;
        self.session.chat.remember_limiter(&member, now);
        Some(member)
    }

    /// Adds a connection, and queues all that it must know before its first snapshot.
    fn welcome(&mut self, id: ConnectionId, member: Member, stamp: u16, now: f64) {
        let seat = member.seat;
        let welcome = ServerMessage::Welcome {
            room: self.session.room_name.clone(),
            name: member.name.clone(),
            seat,
            token: seat.and_then(|seat| self.session.seating.get(seat)).map(|holder| holder.token.clone()),
        };
        let room_time = self.room_time(now);
        let connection = self.connections.add(id, member);
        connection.request_snapshot(stamp, room_time);
        connection.queue(&welcome);

        let history = self.session.chat.history();
        if !history.is_empty() {
            connection.queue(&ServerMessage::History(history));
        }
        if self.session.ownership.is_private() {
            super::moderation::send_moderation(&self.session, connection);
        }
        if G::LASTS {
            self.send_access(id, None);
        }
    }

    fn announce_holder(&mut self, seat: Seat) {
        if let Some(holder) = self.session.seating.get(seat) {
            self.connections.send_to_followers(&ServerMessage::Seated(holder.person(seat)));
        }
    }
}
