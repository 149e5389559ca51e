//! A room that has been resumed stands still while its players come back, and then counts them in.

use super::{ConnectionId, Room, connection::Flush};
use crate::{
    api::{Game, Seat},
    protocol::ServerMessage,
    simulation::Pause,
};
#[cfg(not(target_arch = "wasm32"))]
use crate::{protocol::NewMatch, session::GRACE_MS};

/// Once one player is there, the room waits this long for the rest.
const WAIT_MS: f64 = 3000.0;
/// The count is 3, 2, 1, and each number shows for this long.
const BEAT_MS: f64 = 400.0;
const BEATS: f64 = 3.0;
const WAKE_MS: f64 = 50.0;
/// The count is repeated this often while it stays the same, so that no page takes the silence for a lost link.
const REPEAT_MS: f64 = 500.0;

pub struct Hold {
    /// Where the simulation is to go on from.
    pub pause: Pause,
    /// The seats whose players were connected when the room stopped, and are not back yet.
    pub awaited: Vec<Seat>,
    /// When the count starts, or has started.
    counts_at: f64,
    pub wake_at: f64,
    /// The last count that was sent, and when.
    told: Option<(u8, f64)>,
}

impl Hold {
    /// If nobody comes, the hold lasts until the seats have run out, so those runs end just as they stood.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn new(pause: Pause, awaited: Vec<Seat>, now: f64) -> Self {
        let counts_at = if awaited.is_empty() { now } else { now + GRACE_MS };
        Self { pause, awaited, counts_at, wake_at: now, told: None }
    }

    /// Returns the number to show, which is 0 while the room waits. It is `None` once the count is over.
    fn count(&self, now: f64) -> Option<u8> {
        let beats = ((now - self.counts_at) / BEAT_MS).floor();
        (beats < BEATS).then_some(if beats < 0.0 { 0 } else { (BEATS - beats) as u8 })
    }
}

impl<G: Game> Room<G> {
    /// Whether the room is standing still after it was resumed.
    pub fn is_held(&self) -> bool {
        self.hold.is_some()
    }

    /// Has a resumed room go on at once, with no wait and no count.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn skip_hold(&mut self, now: f64) {
        if let Some(hold) = self.hold.take() {
            self.simulation.resume(&hold.pause, now);
        }
    }

    /// Tells someone who has just joined what has become of the match while they were away.
    pub(super) fn note_arrival(&mut self, id: ConnectionId, now: f64) {
        let Some(connection) = self.connections.get_mut(id) else { return };
        let seat = connection.member.seat;
        if let Some(hold) = &mut self.hold {
            connection.queue(&ServerMessage::Hold(Some(hold.count(now).unwrap_or(1))));
            if let Some(seat) = seat {
                hold.awaited.retain(|awaited| *awaited != seat);
                let wait_ms = if hold.awaited.is_empty() { 0.0 } else { WAIT_MS };
                hold.counts_at = hold.counts_at.min(now + wait_ms);
            }
        }
        let holder = seat.and_then(|seat| self.session.seating.get_mut(seat));
        if let Some(cause) = holder.and_then(|holder| holder.untold.take()) {
            connection.queue(&ServerMessage::NewMatch(cause));
        }
    }

    /// Has each player told, when they are back, that their match has started again.
    #[cfg(not(target_arch = "wasm32"))]
    pub(super) fn owe_explanations(&mut self, cause: NewMatch) {
        for (_, holder) in self.session.seating.holders_mut() {
            holder.untold = Some(cause);
        }
    }

    /// Does the work of one wake-up of a room that is held. It steps nothing.
    pub(super) fn advance_hold(&mut self, now: f64, send: &mut dyn FnMut(ConnectionId, &[u8])) {
        let Some(hold) = self.hold.as_mut().filter(|hold| now >= hold.wake_at) else { return };
        hold.wake_at = now + WAKE_MS;
        let count = hold.count(now);
        if hold.told.is_none_or(|(told, at)| Some(told) != count || now - at >= REPEAT_MS) {
            hold.told = count.map(|count| (count, now));
            for connection in self.connections.iter_mut() {
                connection.queue(&ServerMessage::Hold(count));
            }
        }
        if let Some(hold) = self.hold.take_if(|_| count.is_none()) {
            self.simulation.resume(&hold.pause, now);
        }
        self.flush(Flush { now, room_time: self.room_time(now), loop_hz: 0, has_batch: false }, send);
    }
}
