//! Newcomers who watch a match that the rules have closed to them, and are seated when it opens.

use super::{Arrival, ConnectionId, Room};
use crate::{
    api::Game,
    protocol::{Fault, JoinRequest},
    session::FULL,
};

/// What someone who is waiting had asked for.
pub struct Waiting {
    request: JoinRequest,
    fresh_token: String,
}

impl<G: Game> Room<G> {
    /// Whether someone who asked for a new seat now would have to watch. Nobody waits for a match that has only bots.
    pub(super) fn must_newcomers_wait(&self) -> bool {
        self.state().game.newcomers_watch()
            && self.session.seating.holders().any(|(_, holder)| !holder.is_gone())
    }

    /// Lets a newcomer in as a spectator, if a seat is left for them after those who are waiting already.
    pub(super) fn join_to_wait(&mut self, arrival: Arrival, now: f64) -> Result<Option<ConnectionId>, Fault> {
        if self.waiting_ids().len() >= self.free_seats() {
            return Err(FULL);
        }
        let (id, fresh_token) = (arrival.id, arrival.fresh_token.clone());
        let request = JoinRequest { level: None, ..arrival.request.clone() };
        self.join(Arrival { request: &JoinRequest { spectate: true, ..request.clone() }, ..arrival }, now)?;
        if let Some(connection) = self.connections.get_mut(id) {
            connection.waiting = Some(Box::new(Waiting { request, fresh_token }));
            self.has_waiting = true;
        }
        Ok(None)
    }

    /// Seats those who have been waiting, in the order in which they came, if the match has opened.
    pub(super) fn seat_waiting(&mut self, now: f64) {
        if !self.has_waiting || self.must_newcomers_wait() {
            return;
        }
        for id in self.waiting_ids().into_iter().take(self.free_seats()) {
            let waiting = self.connections.get_mut(id).and_then(|connection| connection.waiting.take());
            let Some((waiting, member)) = waiting.zip(self.remove(id, now)) else { continue };
            let Waiting { request, fresh_token } = *waiting;
            let request = &JoinRequest { name: member.name.requested, ..request };
            let joined = self.join(Arrival { id, request, fresh_token, identity: member.identity }, now);
            match self.connections.get_mut(id).filter(|_| joined.is_ok()) {
                // The request's time stamp is old, so the snapshot waits until the page asks for it.
                Some(connection) => connection.pause(),
                None => self.kicked.push(id),
            }
        }
        self.has_waiting = !self.waiting_ids().is_empty();
    }

    fn waiting_ids(&self) -> Vec<ConnectionId> {
        self.connections.iter().filter(|it| it.waiting.is_some()).map(|connection| connection.id).collect()
    }

    fn free_seats(&self) -> usize {
        self.state().inputs.len() - self.session.seating.holders().count()
    }
}
