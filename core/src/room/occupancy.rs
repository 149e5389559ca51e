//! Who is in a room, as matchmaking and a relay that is stopping need to know it.

use super::{ConnectionId, Room};
use crate::{
    api::{Game, Seat},
    protocol::JoinRequest,
    session::Identity,
};

/// How full a room is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Occupancy {
    /// How many people have a seat, including those who are away.
    pub players: usize,
    /// How many of those have the page in sight, and a run that is not over.
    pub active: usize,
    /// How many of the players have lost their connection.
    pub away: usize,
    /// How many seats there are.
    pub seats: usize,
    /// How many connections have no seat.
    pub spectators: usize,
    /// Whether someone who sat down now would have a long wait before they could play.
    pub is_closed_to_newcomers: bool,
}

impl<G: Game> Room<G> {
    /// Counts the people in the room.
    pub fn occupancy(&self) -> Occupancy {
        let seating = &self.session.seating;
        let in_sight = self.connections.iter().filter(|connection| connection.is_visible_and_current());
        let holders_in_sight = in_sight.filter_map(|connection| seating.get(connection.member.seat?));
        let away = seating.holders().filter(|(_, holder)| holder.is_away()).count();
        // Nobody should be matched against an opponent who may never come back to move.
        let is_held_up = away > 0 && self.simulation.pacing().waits_for_players;
        Occupancy {
            players: seating.holders().count(),
            active: holders_in_sight.filter(|holder| !holder.run.is_over()).count(),
            away,
            seats: self.state().inputs.len(),
            spectators: self.connections.spectators().count(),
            is_closed_to_newcomers: self.state().game.is_closed_to_newcomers()
                || self.must_newcomers_wait()
                || is_held_up
                || self.session.admission.is_closed(),
        }
    }

    /// Lists the connections that have a seat.
    pub fn seated(&self) -> impl Iterator<Item = (ConnectionId, Seat)> {
        self.connections.iter().filter_map(|connection| Some((connection.id, connection.member.seat?)))
    }

    /// Whether a request's token would take a seat back.
    pub fn accepts_token(&self, request: &JoinRequest, identity: &Identity) -> bool {
        self.session.seat_for_token(request, identity).is_some()
    }

    /// Whether someone would take a seat back, by its token or by their id.
    pub fn keeps_seat_for(&self, request: &JoinRequest, identity: &Identity) -> bool {
        self.session.kept_seat(request, identity).is_some()
    }
}
