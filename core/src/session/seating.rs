//! Who sits where, and for how long a seat is kept.

use super::{
    Identity,
    names::Name,
    runs::RunTracker,
    tokens::{TokenHash, Tokens},
};
use crate::{
    api::Seat,
    protocol::{NewMatch, Person, PlayerId},
};
use serde::{Deserialize, Serialize};

/// How long a seat is kept after its holder's connection is lost.
pub const GRACE_MS: f64 = 20_000.0;

/// The person in a seat. They keep it across reloads and lost connections.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SeatHolder {
    pub identity: Identity,
    pub name: Name,
    pub run: RunTracker,
    /// Whether they are part of the match that is under way, and so will be in its result.
    pub is_in_match: bool,
    pub tokens: Tokens,
    /// Why their match has started again, until they have been told.
    pub untold: Option<NewMatch>,
    attendance: Attendance,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Attendance {
    Connected,
    /// The connection was lost at this time, and the seat is being kept.
    Away {
        since: f64,
    },
    /// They have left or been kicked. No token takes the seat back, and it is freed before the next batch.
    Gone {
        was_kicked: bool,
    },
}

impl SeatHolder {
    pub fn new(identity: Identity, name: Name, tokens: Tokens, is_ranked: bool) -> Self {
        Self {
            identity,
            name,
            run: RunTracker::new(is_ranked),
            is_in_match: false,
            tokens,
            untold: None,
            attendance: Attendance::Connected,
        }
    }

    /// Describes them as everyone in the room may know them.
    pub fn person(&self, seat: Seat) -> Person {
        Person { seat, player: self.identity.player, name: self.name.shown.clone(), away: self.is_away() }
    }

    pub fn is_away(&self) -> bool {
        self.attendance != Attendance::Connected
    }

    /// Whether they have left or been kicked, so that the seat is about to be freed.
    pub fn is_gone(&self) -> bool {
        matches!(self.attendance, Attendance::Gone { .. })
    }

    pub fn was_kicked(&self) -> bool {
        self.attendance == Attendance::Gone { was_kicked: true }
    }

    /// Marks them as connected again, with what their new connection has shown.
    pub fn welcome_back(&mut self, identity: Identity) {
        self.identity = identity;
        self.attendance = Attendance::Connected;
    }

    /// Starts keeping the seat for a holder whose connection is lost.
    pub fn mark_away(&mut self, now: f64) {
        self.attendance = Attendance::Away { since: now };
    }

    /// Gives the seat up with no grace.
    pub fn give_up(&mut self) {
        self.attendance = Attendance::Gone { was_kicked: false };
    }

    /// Takes the seat away with no grace.
    pub fn send_out(&mut self) {
        self.attendance = Attendance::Gone { was_kicked: true };
    }

    fn has_expired(&self, now: f64) -> bool {
        match self.attendance {
            Attendance::Connected => false,
            Attendance::Away { since } => now - since >= GRACE_MS,
            Attendance::Gone { .. } => true,
        }
    }
}

/// Every seat of a room, with its holder if it has one.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Seating(Vec<Option<SeatHolder>>);

impl Seating {
    pub fn new(seats: usize) -> Self {
        Self((0..seats).map(|_| None).collect())
    }

    /// Lists every seat, taken or not.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn all(&self) -> impl Iterator<Item = (Seat, &Option<SeatHolder>)> {
        Seat::first(self.0.len()).zip(&self.0)
    }

    #[cfg(not(target_arch = "wasm32"))]
    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut Option<SeatHolder>> {
        self.0.iter_mut()
    }

    /// Changes the number of seats, as new rules may. Whoever had a seat beyond that loses it.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn resize(&mut self, seats: usize) {
        self.0.resize(seats, None);
    }

    /// Lists the taken seats in rising order.
    pub fn holders(&self) -> impl Iterator<Item = (Seat, &SeatHolder)> {
        self.0.iter().zip(0..).filter_map(|(holder, seat)| Some((Seat(seat), holder.as_ref()?)))
    }

    pub fn holders_mut(&mut self) -> impl Iterator<Item = (Seat, &mut SeatHolder)> {
        self.0.iter_mut().zip(0..).filter_map(|(holder, seat)| Some((Seat(seat), holder.as_mut()?)))
    }

    pub fn get(&self, seat: Seat) -> Option<&SeatHolder> {
        self.0.get(seat.index())?.as_ref()
    }

    pub fn get_mut(&mut self, seat: Seat) -> Option<&mut SeatHolder> {
        self.0.get_mut(seat.index())?.as_mut()
    }

    pub fn people(&self) -> Vec<Person> {
        self.holders().map(|(seat, holder)| holder.person(seat)).collect()
    }

    pub fn with_token(&self, token: TokenHash) -> Option<(Seat, &SeatHolder)> {
        self.holders().find(|(_, holder)| !holder.is_gone() && holder.tokens.include(token))
    }

    /// Finds a seat that is being kept for a player whose connection is lost.
    pub fn kept_for(&self, player: PlayerId) -> Option<Seat> {
        let is_kept = |holder: &SeatHolder| matches!(holder.attendance, Attendance::Away { .. });
        self.holders()
            .find(|(_, holder)| holder.identity.player == player && is_kept(holder))
            .map(|(seat, _)| seat)
    }

    /// Gives a newcomer the lowest free seat, if there is one.
    pub fn sit(&mut self, holder: SeatHolder) -> Option<Seat> {
        let index = self.0.iter().position(Option::is_none)?;
        self.0[index] = Some(holder);
        Some(Seat(index as u16))
    }

    /// Frees one seat that is no longer being kept.
    pub fn take_expired(&mut self, now: f64) -> Option<(Seat, SeatHolder)> {
        let (seat, _) = self.holders().find(|(_, holder)| holder.has_expired(now))?;
        Some((seat, self.0[seat].take()?))
    }
}
