//! Connections that come and go.

use super::{ConnectionId, Room};
use crate::{
    api::{Change, Game, Seat, has_replays},
    protocol::{CloseCode, Fault, JoinRequest, ServerMessage},
    session::{Applicant, Identity, LapsedRun, Member},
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
    /// Who they are.
    pub identity: Identity,
}

impl<G: Game> Room<G> {
    /// Lets a connection in. If its token takes a seat from a connection that is still open, as after a reload, this
    /// returns that one for the driver to close.
    pub fn join(&mut self, arrival: Arrival, now: f64) -> Result<Option<ConnectionId>, Fault> {
        self.simulation.notice_activity(now);
        self.session.check_admission(arrival.request, &arrival.identity)?;
        let kept_seat = self.session.kept_seat(arrival.request, &arrival.identity);
        if !arrival.request.spectate && kept_seat.is_none() && self.must_newcomers_wait() {
            return self.join_to_wait(arrival, now);
        }
        let Arrival { id, request, fresh_token, identity } = arrival;
        if request.spectate
            && self.connections.spectators().count() >= self.simulation.pacing().max_spectators
        {
            return Err(Fault(CloseCode::Full, "the room has all the spectators that it can take"));
        }
        let replaced = kept_seat.and_then(|seat| self.connections.in_seat(seat));
        if let Some(replaced) = replaced {
            self.remove(replaced, now);
        }

        // The session has only the hash of a seat's token, so whoever shows one is sent that same one.
        let shown_token = self.session.seat_for_token(request, &identity).and(request.token.clone());
        let member = self.session.admit(
            Applicant { request, fresh_token: &fresh_token, identity },
            self.connections.spectators(),
            self.cleaner,
        )?;
        if let Some(seat) = member.seat {
            if kept_seat.is_none() {
                self.simulation.queue(Change::Join(seat));
                self.credit(seat);
            }
            self.simulation.set_presence(seat, Presence::Connected, now);
            self.announce_holder(seat);
        }
        let is_verified = member.identity.player.is_verified();
        self.welcome(id, member, request, shown_token.unwrap_or(fresh_token), now);
        self.note_arrival(id, now);
        if is_verified {
            self.rename_lookalikes_of(id);
        }
        self.update_stand_in(now);
        Ok(replaced)
    }

    /// Tells a connection how its player's last run ended, which they did not see.
    pub fn tell_of_lapsed_run(&mut self, id: ConnectionId, LapsedRun { standing, .. }: LapsedRun) {
        if let Some(connection) = self.connections.get_mut(id) {
            let (score, tally, had_finished) = (standing.score, standing.tally, standing.finished);
            connection.queue(&ServerMessage::Lapsed { score, tally, had_finished });
        }
    }

    /// Tells the room that a connection has ended. Its seat is kept for a while.
    pub fn leave(&mut self, id: ConnectionId, now: f64) {
        self.simulation.notice_activity(now);
        let Some(member) = self.remove(id, now) else { return };
        let Some(seat) = member.seat else {
            return self.session.ownership.note_spectator_left(member.identity.player, now);
        };
        if let Some(holder) = self.session.seating.get_mut(seat) {
            holder.mark_away(now);
        }
        self.simulation.set_presence(seat, Presence::Absent, now);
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
    pub(super) fn welcome(
        &mut self,
        id: ConnectionId,
        member: Member,
        request: &JoinRequest,
        token: String,
        now: f64,
    ) {
        let seat = member.seat;
        let welcome = ServerMessage::Welcome {
            room: self.session.room_name.clone(),
            player: member.identity.player,
            name: member.name.shown.clone(),
            seat,
            token: seat.map(|_| token),
        };
        let moderation = self.session.moderation_for(&member.identity);
        let room_time = self.room_time(now);
        let connection = self.connections.add(id, member);
        connection.page = request.page;
        connection.request_snapshot(request.stamp, room_time);
        connection.queue(&welcome);
        if let Some(page) = request.page {
            connection.queue(&ServerMessage::Resend { after: self.session.receipts.last(page) });
        }

        let history = self.session.chat.history();
        if !history.is_empty() {
            connection.queue(&ServerMessage::History(history));
        }
        connection.queue(&ServerMessage::Moderation(moderation));
        if !G::OPTIONS.is_empty() {
            self.send_options(id, false);
        }
        if G::LASTS {
            self.send_access(id, None);
        }
    }

    pub(super) fn announce_holder(&mut self, seat: Seat) {
        if let Some(holder) = self.session.seating.get(seat) {
            if has_replays::<G>() {
                self.session.cast.rename(seat, &holder.name.shown);
            }
            self.connections.send_to_followers(&ServerMessage::Seated(holder.person(seat)));
        }
    }
}
