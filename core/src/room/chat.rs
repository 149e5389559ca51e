//! Chat, and the order that a private room's maker keeps.

use super::{
    ConnectionId, Rate, RateLimiter, Room,
    member::{Flow, Member},
};
use crate::{
    Game, Seat,
    protocol::{ChatLine, CloseCode, Fault, JoinRequest, OwnerAction, ServerMessage, encode},
    session::text::CHAT_LENGTH,
};
use std::collections::VecDeque;

const CHAT: Rate = Rate { burst: 5, interval_ms: 2000.0 };
/// Spectators share this as well, or a crowd would bury the players.
const CROWD: Rate = Rate { burst: 20, interval_ms: 250.0 };
const MAX_REMEMBERED_TALKERS: usize = 256;
/// A joiner gets the last lines, within both of these.
const HISTORY_LINES: usize = 20;
const HISTORY_BYTES: usize = 4096;
const MAX_BANS: usize = 64;

/// Closes those that [`Room::take_kicked`] gives.
pub const KICKED: Fault = Fault(CloseCode::Kicked, "the room's maker has sent you out");

enum Ban {
    Source(u64),
    /// As it was asked for. This is for someone whose source is the maker's, or is not known.
    Name(String),
}

#[derive(Default)]
pub struct Talk {
    history: VecDeque<ChatLine>,
    /// The allowances of those who left with some of it spent, by source.
    talkers: VecDeque<(u64, RateLimiter)>,
    crowd: RateLimiter,
    is_private: bool,
    maker: Option<Seat>,
    are_spectators_quiet: bool,
    bans: VecDeque<Ban>,
    kicked: Vec<ConnectionId>,
}

impl<G: Game> Room<G> {
    /// Gives the room a maker, who is the first to sit down.
    pub fn make_private(&mut self) {
        self.talk.is_private = true;
    }

    /// Those whom the maker has sent out since the last call.
    pub fn take_kicked(&mut self) -> Vec<ConnectionId> {
        std::mem::take(&mut self.talk.kicked)
    }

    pub(super) fn is_banned(&self, request: &JoinRequest, source: u64) -> bool {
        let name = || self.cleaner.clean(&request.name, crate::session::text::NAME_LENGTH);
        self.talk.bans.iter().any(|ban| match ban {
            Ban::Source(banned) => *banned == source,
            // The page behind every name prompt has no name.
            Ban::Name(banned) => !banned.is_empty() && *banned == name(),
        })
    }

    pub(super) fn greet(&mut self, member: &mut Member<G>) {
        if let Some((_, spent)) = self.talk.talkers.iter().rfind(|(talker, _)| *talker == member.source) {
            member.chat = *spent;
        }
        if !self.talk.history.is_empty() {
            member.tell(&encode(&ServerMessage::History(self.talk.history.iter().cloned().collect())));
        }
        if self.talk.is_private {
            self.talk.maker = self.talk.maker.or(member.seat);
            member.tell(&self.order_for(member.seat));
        }
    }

    pub(super) fn see_off(&mut self, member: &Member<G>, now: f64) {
        let talkers = &mut self.talk.talkers;
        talkers.retain(|(_, spent)| !spent.is_rested(now));
        if !member.chat.is_rested(now) {
            talkers.drain(..talkers.len().saturating_sub(MAX_REMEMBERED_TALKERS - 1));
            talkers.push_back((member.source, member.chat));
        }
    }

    /// When the maker's seat is freed, the lowest that is taken inherits the room.
    pub(super) fn pass_on_from(&mut self, freed: Seat) {
        if self.talk.maker == Some(freed) {
            self.talk.maker = self.seating.sitters().next().map(|(seat, _)| seat);
            self.tell_order();
        }
    }

    pub(super) fn chat(&mut self, index: usize, text: &str, now: f64) {
        let (sender, text) = (&mut self.members[index], self.cleaner.clean(text, CHAT_LENGTH));
        if text.is_empty() || sender.seat.is_none() && self.talk.are_spectators_quiet {
            return;
        } else if !sender.chat.spend(CHAT, now) || sender.seat.is_none() && !self.talk.crowd.spend(CROWD, now)
        {
            return sender.tell(&encode(&ServerMessage::ChatLimited));
        }
        let line = ChatLine { name: sender.name.clone(), seat: sender.seat, text };
        let (notice, history) = (encode(&ServerMessage::Chat(line.clone())), &mut self.talk.history);
        history.push_back(line);
        let bytes = |history: &VecDeque<ChatLine>| {
            history.iter().map(|line| line.name.len() + line.text.len()).sum::<usize>()
        };
        while history.len() > HISTORY_LINES || bytes(history) > HISTORY_BYTES {
            history.pop_front();
        }
        for member in self.members.iter_mut().filter(|member| !matches!(member.flow, Flow::Behind { .. })) {
            member.tell(&notice);
        }
    }

    /// Does as the maker says, and nothing for anyone else.
    pub(super) fn obey(&mut self, index: usize, rule: OwnerAction, now: f64) {
        let maker = &self.members[index];
        if maker.seat.is_none() || maker.seat != self.talk.maker {
            return;
        }
        match rule {
            OwnerAction::QuietSpectators(are_quiet) => {
                self.talk.are_spectators_quiet = are_quiet;
                self.tell_order();
            }
            OwnerAction::Kick(name) if name != maker.name => self.kick(name, maker.source, now),
            OwnerAction::Kick(_) => {}
        }
    }

    fn kick(&mut self, name: String, makers_source: u64, now: f64) {
        let named = self.members.iter().filter(|member| member.name == name);
        let mut ban = Ban::Name(name.clone());
        for id in named.map(|member| member.id).collect::<Vec<_>>() {
            let Some(Member { source, asked_name, .. }) = self.remove(id, now) else { continue };
            ban = if source == makers_source { Ban::Name(asked_name) } else { Ban::Source(source) };
            self.talk.kicked.push(id);
        }
        for (_, sitter) in self.seating.sitters_mut().filter(|(_, sitter)| sitter.name == name) {
            sitter.give_up();
        }
        let bans = &mut self.talk.bans;
        bans.drain(..bans.len().saturating_sub(MAX_BANS - 1));
        bans.push_back(ban);
    }

    fn order_for(&self, seat: Option<Seat>) -> Vec<u8> {
        let is_owner = seat.is_some() && seat == self.talk.maker;
        encode(&ServerMessage::Moderation { is_owner, are_spectators_quiet: self.talk.are_spectators_quiet })
    }

    fn tell_order(&mut self) {
        for index in 0..self.members.len() {
            let order = self.order_for(self.members[index].seat);
            self.members[index].tell(&order);
        }
    }
}
