//! The people in a room: their seats, names, chat, owners and bans.
//!
//! A session knows nothing of the game or of connections. It is not generic, holds plain data, and can be serialised.
//! It decides what people may do; the room then tells the clients and the simulation. Times are milliseconds on the
//! driver's clock.

mod bans;
mod chat;
mod names;
mod ownership;
mod rate_limiter;
mod runs;
mod seating;
#[cfg(test)]
mod tests;
mod text;

pub use bans::KICKED;
pub use chat::ChatRefusal;
pub use rate_limiter::{Rate, RateLimiter};
pub use runs::{Ranking, RunResult};
pub use seating::SeatHolder;
pub use text::TextCleaner;

use crate::{
    api::Seat,
    protocol::{CloseCode, Fault, JoinRequest},
};
use bans::Bans;
use chat::Chat;
use ownership::Ownership;
use seating::Seating;
use serde::{Deserialize, Serialize};

/// A token of a page's own making must be at least as hard to guess as the room's.
const MIN_TOKEN_BYTES: usize = 32;

#[derive(Serialize, Deserialize)]
pub struct Session {
    pub room_name: String,
    pub seating: Seating,
    pub ownership: Ownership,
    pub chat: Chat,
    pub bans: Bans,
}

/// The person behind one connection, who is a player or a spectator. It lasts as long as the connection, whereas a
/// player's [`SeatHolder`] outlasts it.
pub struct Member {
    pub seat: Option<Seat>,
    /// The name that others see.
    pub name: String,
    /// The name that they asked for, cleaned but not made unique.
    requested_name: String,
    /// A hash of their network address.
    pub source: u64,
    chat_limiter: RateLimiter,
}

/// Someone who is asking to join.
pub struct Applicant<'a> {
    pub request: &'a JoinRequest,
    /// The token that they are given if they take a new seat.
    pub fresh_token: String,
    /// A hash of their network address.
    pub source: u64,
}

/// A seat that has just been freed.
pub struct Vacated {
    pub seat: Seat,
    pub holder: SeatHolder,
    /// Whether its holder owned the room, which has now passed to someone else.
    pub was_room_owner: bool,
}

impl Session {
    pub fn new(room_name: &str, seats: usize) -> Self {
        Self {
            room_name: room_name.to_owned(),
            seating: Seating::new(seats),
            ownership: Ownership::default(),
            chat: Chat::default(),
            bans: Bans::default(),
        }
    }

    /// Returns the seat that a request's token takes back, if it does.
    pub fn kept_seat(&self, request: &JoinRequest) -> Option<Seat> {
        let token = request.token.as_deref().filter(|_| !request.spectate)?;
        self.seating.seat_with_token(token)
    }

    /// Lets someone in: back to their kept seat, to a new seat, or as a spectator. `spectator_names` are in use by the
    /// spectators who are connected.
    pub fn admit<'a>(
        &mut self,
        Applicant { request, fresh_token, source }: Applicant,
        spectator_names: impl Iterator<Item = &'a str>,
        cleaner: TextCleaner,
    ) -> Result<Member, Fault> {
        let requested_name = names::clean(cleaner, &request.name);
        let mut taken: Vec<&str> = self.seating.holders().map(|(_, holder)| holder.name.as_str()).collect();

        let (seat, name) = if request.spectate {
            for name in spectator_names {
                taken.push(name);
            }
            (None, names::for_spectator(cleaner, &requested_name, &taken))
        } else if let Some(seat) = self.kept_seat(request) {
            (Some(seat), self.seating.welcome_back(seat))
        } else {
            // A player may have a spectator's name, because that spectator is often their own preview of the room.
            let name = names::for_player(cleaner, &requested_name, &taken);
            let own_token = request.token.clone().filter(|token| token.len() >= MIN_TOKEN_BYTES);
            let holder = SeatHolder::new(name.clone(), fresh_token, own_token, !request.unranked);
            let full = Fault(CloseCode::Full, "every seat in the room is taken");
            (Some(self.seating.sit(holder).ok_or(full)?), name)
        };
        if let Some(seat) = seat {
            self.ownership.note_seated(seat);
        }
        Ok(Member { seat, name, requested_name, source, chat_limiter: self.chat.limiter_for(source) })
    }

    /// Frees one seat whose holder has left, or has been away for too long.
    pub fn vacate_expired(&mut self, now: f64) -> Option<Vacated> {
        let (seat, holder) = self.seating.take_expired(now)?;
        let heir = self.seating.holders().next().map(|(seat, _)| seat);
        let was_room_owner = self.ownership.note_vacated(seat, heir);
        Some(Vacated { seat, holder, was_room_owner })
    }
}
