//! The people in a room: their seats, names, chat, roles and bans.
//!
//! A session knows nothing of the game or of connections. It is not generic, holds plain data, and is stored with its room.
//! It decides what people may do; the room then tells the clients and the simulation. Times are milliseconds on the
//! driver's clock.

mod admission;
mod cast;
#[cfg(not(target_arch = "wasm32"))]
mod changes;
mod chat;
mod identity;
mod matches;
mod names;
mod ownership;
mod rate_limiter;
mod receipts;
mod runs;
mod seating;
#[cfg(test)]
mod tests;
mod text;
mod tokens;

pub use admission::KICKED;
#[cfg(not(target_arch = "wasm32"))]
pub use changes::SessionChanges;
pub use chat::{ChatRefusal, LINE_LENGTH};
pub use identity::{Account, Identity};
pub use matches::{MatchResult, PlayerResult};
pub use names::{Name, clean as clean_name};
pub use rate_limiter::{Rate, RateLimiter};
pub use runs::{LapsedRun, RunProgress, RunResult};
#[cfg(not(target_arch = "wasm32"))]
pub use seating::GRACE_MS;
pub use seating::SeatHolder;
pub use text::TextCleaner;
pub use tokens::TokenHash;

use crate::{
    api::Seat,
    protocol::{CloseCode, Fault, JoinRequest, Moderation, Role},
};
use admission::Admission;
pub(crate) use cast::Cast;
use chat::Chat;
use matches::Leavers;
use ownership::Ownership;
use receipts::Receipts;
use seating::Seating;
use serde::{Deserialize, Serialize};
use tokens::Tokens;

pub const FULL: Fault = Fault(CloseCode::Full, "every seat in the room is taken");

/// What a room knows of its people.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Session {
    pub(crate) room_name: String,
    pub(crate) seating: Seating,
    pub(crate) ownership: Ownership,
    pub(crate) chat: Chat,
    pub(crate) admission: Admission,
    pub(crate) leavers: Leavers,
    pub(crate) receipts: Receipts,
    #[serde(default)]
    pub(crate) cast: Cast,
}

/// The person behind one connection, who is a player or a spectator. It lasts as long as the connection, whereas a
/// player's [`SeatHolder`] outlasts it.
pub struct Member {
    pub identity: Identity,
    pub seat: Option<Seat>,
    pub name: Name,
    chat_limiter: RateLimiter,
}

/// Someone who is asking to join.
pub struct Applicant<'a> {
    pub request: &'a JoinRequest,
    pub identity: Identity,
    /// The token that they are given if they take a new seat.
    pub fresh_token: &'a str,
}

impl Session {
    pub(crate) fn new(room_name: &str, seats: usize) -> Self {
        Self {
            room_name: room_name.to_owned(),
            seating: Seating::new(seats),
            ownership: Ownership::default(),
            chat: Chat::default(),
            admission: Admission::default(),
            leavers: Leavers::default(),
            receipts: Receipts::default(),
            cast: Cast::default(),
        }
    }

    /// Returns the seat that a request's token takes back. It does so for a guest even if their browser has lost
    /// its secret, but not after a change of account, because somebody else is then using the tab.
    pub(crate) fn seat_for_token(&self, request: &JoinRequest, identity: &Identity) -> Option<Seat> {
        let token = request.token.as_deref().filter(|_| !request.spectate)?;
        let (seat, holder) = self.seating.with_token(TokenHash::of(token))?;
        (holder.identity.player == identity.player
            || holder.identity.account.is_none() && identity.account.is_none())
        .then_some(seat)
    }

    /// Returns the seat that someone takes back: the one whose token they have, or else one that is being kept for their
    /// id. A seat that is in use is not taken by id, so a second window gets a second seat.
    pub(crate) fn kept_seat(&self, request: &JoinRequest, identity: &Identity) -> Option<Seat> {
        if request.spectate {
            return None;
        }
        self.seat_for_token(request, identity).or_else(|| self.seating.kept_for(identity.player))
    }

    /// Refuses someone who is banned, is not on the room's guest list, or is a newcomer to a closed room. Whoever has a world's key or a moderator's
    /// ticket is always let in, and so is the room's owner unless one of those has banned them.
    pub(crate) fn check_admission(&self, request: &JoinRequest, identity: &Identity) -> Result<(), Fault> {
        match self.ownership.role_of(identity) {
            _ if self.kept_seat(request, identity).is_some() => Ok(()),
            Role::WorldOwner | Role::Moderator => Ok(()),
            Role::Owner => self.admission.check_ban(identity),
            Role::Member | Role::StandIn => self.admission.check(identity),
        }
    }

    /// Lets someone in: back to their kept seat, to a new seat, or as a spectator. `spectators` are connected already.
    pub(crate) fn admit<'a>(
        &mut self,
        Applicant { request, mut identity, fresh_token }: Applicant,
        spectators: impl Iterator<Item = &'a Member>,
        cleaner: TextCleaner,
    ) -> Result<Member, Fault> {
        let typed = identity.account.as_ref().map_or(&request.name, |account| &account.name);
        let requested = names::clean(cleaner, typed);
        let tokens = Tokens::new(fresh_token, request.token.as_deref());

        let (seat, name) = if request.spectate {
            (None, self.spectator_name(&identity, requested, spectators, cleaner))
        } else if let Some(seat) = self.kept_seat(request, &identity) {
            let has_token = self.seat_for_token(request, &identity).is_some();
            let new_name = self.player_name(&identity, Some(seat), requested, cleaner);
            let is_name_lost = self.is_name_lost(seat);
            let holder = self.seating.get_mut(seat).ok_or(FULL)?;
            identity.player = holder.identity.player;
            if is_name_lost || holder.name.requested != new_name.requested {
                holder.name = new_name;
            }
            if !has_token {
                // The seat moves to another tab. The old tab's tokens stop working, so the two cannot fight over it.
                holder.tokens = tokens;
            }
            holder.welcome_back(identity.clone());
            (Some(seat), holder.name.clone())
        } else {
            let name = self.player_name(&identity, None, requested, cleaner);
            let holder = SeatHolder::new(identity.clone(), name.clone(), tokens, !request.unranked);
            (Some(self.seating.sit(holder).ok_or(FULL)?), name)
        };
        self.admission.remember(&identity, &name.shown);
        Ok(Member { chat_limiter: self.chat.limiter_for(identity.source), identity, seat, name })
    }

    /// Lets the only person of an offline room in.
    pub(crate) fn admit_alone(&mut self, request: &JoinRequest, cleaner: TextCleaner) -> Member {
        let (identity, name) = (Identity::default(), Name::alone(cleaner, &request.name));
        let holder = SeatHolder::new(identity.clone(), name.clone(), Tokens::default(), false);
        let seat = if request.spectate { None } else { self.seating.sit(holder) };
        Member { identity, seat, name, chat_limiter: RateLimiter::default() }
    }

    /// Returns the name that a member would have if they typed this.
    pub(crate) fn name_for<'a>(
        &self,
        member: &Member,
        typed: &str,
        spectators: impl Iterator<Item = &'a Member>,
        cleaner: TextCleaner,
    ) -> Name {
        let requested = names::clean(cleaner, typed);
        match member.seat {
            Some(seat) => self.player_name(&member.identity, Some(seat), requested, cleaner),
            None => self.spectator_name(&member.identity, requested, spectators, cleaner),
        }
    }

    /// Gives a member a name that [`name_for`](Self::name_for) has returned.
    pub(crate) fn rename(&mut self, member: &mut Member, name: Name) {
        if let Some(holder) = member.seat.and_then(|seat| self.seating.get_mut(seat)) {
            holder.name = name.clone();
        }
        member.name = name;
    }

    /// Describes how the room is moderated, for one person.
    pub(crate) fn moderation_for(&self, identity: &Identity) -> Moderation {
        Moderation {
            role: self.ownership.role_of(identity),
            is_private: self.ownership.is_private(),
            owner: self.ownership.owner(),
            are_spectators_quiet: self.chat.are_spectators_quiet,
            is_closed: self.admission.is_closed(),
        }
    }

    /// A player may have a spectator's name, because a spectator is always shown as one. A verified player may also
    /// have a guest's, and the room then renames that guest.
    fn player_name(
        &self,
        identity: &Identity,
        own_seat: Option<Seat>,
        requested: String,
        cleaner: TextCleaner,
    ) -> Name {
        let others = self.seating.holders().filter(|(seat, _)| Some(*seat) != own_seat);
        let rivals = others.filter(|(_, other)| gives_way_to(identity, &other.identity));
        Name::for_player(cleaner, requested, &Vec::from_iter(rivals.map(|(_, other)| &other.name)))
    }

    /// Whether a verified player has taken a seat's name while its holder was away.
    fn is_name_lost(&self, seat: Seat) -> bool {
        let Some(own) = self.seating.get(seat) else { return false };
        self.seating.holders().any(|(other, holder)| other != seat && holder.name.looks_like(&own.name))
            && own.identity.account.is_none()
    }

    /// A spectator's own other windows do not count, so that someone who reloads keeps their name.
    fn spectator_name<'a>(
        &self,
        identity: &Identity,
        requested: String,
        spectators: impl Iterator<Item = &'a Member>,
        cleaner: TextCleaner,
    ) -> Name {
        let is_rival = |other: &Identity| other.player != identity.player && gives_way_to(identity, other);
        let holders = self.seating.holders().filter(|(_, other)| is_rival(&other.identity));
        let mut taken: Vec<&Name> = holders.map(|(_, other)| &other.name).collect();
        for other in spectators.filter(|other| is_rival(&other.identity)) {
            taken.push(&other.name);
        }
        Name::for_spectator(cleaner, requested, &taken)
    }
}

/// Whether a newcomer must leave a name to someone who already has it.
fn gives_way_to(newcomer: &Identity, other: &Identity) -> bool {
    !newcomer.player.is_verified() || other.player.is_verified()
}
