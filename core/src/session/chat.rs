//! A room's chat: its rate limits, and the history that a newcomer is shown.

use super::{Member, Rate, RateLimiter, TextCleaner};
use crate::protocol::ChatLine;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// The longest line, in characters as people see them.
pub const LINE_LENGTH: usize = 200;
const EACH_PERSON: Rate = Rate { burst: 5, interval_ms: 2000.0 };
/// All the spectators share this limit as well, or a crowd would bury the players' lines.
const ALL_SPECTATORS: Rate = Rate { burst: 20, interval_ms: 250.0 };
const MAX_REMEMBERED_LIMITERS: usize = 256;
/// The history is kept within both of these.
const HISTORY_LINES: usize = 20;
const HISTORY_BYTES: usize = 4096;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Chat {
    /// Whether the room's owner has switched spectators' chat off.
    pub are_spectators_quiet: bool,
    history: VecDeque<ChatLine>,
    /// The limiters of people who left soon after speaking, each with its source, so that rejoining does not reset one.
    remembered_limiters: VecDeque<(u64, RateLimiter)>,
    spectators_limiter: RateLimiter,
}

/// Why a line was not passed on.
#[derive(Debug, PartialEq)]
pub enum ChatRefusal {
    /// It was blank, or its sender may not speak.
    Ignored,
    /// It was over a rate limit, which its sender should be told.
    RateLimited,
}

impl Member {
    /// Whether this person's limit allows another line now.
    pub fn may_chat(&self, now: f64) -> bool {
        let mut copy = self.chat_limiter;
        copy.spend(EACH_PERSON, now)
    }

    /// Counts one line against this person's limit, and returns false if they are over it.
    pub fn spend_chat(&mut self, now: f64) -> bool {
        self.chat_limiter.spend(EACH_PERSON, now)
    }
}

impl Chat {
    /// Takes what someone has typed, and returns the line that everyone is to be sent.
    pub fn say(
        &mut self,
        sender: &mut Member,
        typed: &str,
        cleaner: TextCleaner,
        now: f64,
    ) -> Result<ChatLine, ChatRefusal> {
        let text = cleaner.clean(typed, LINE_LENGTH);
        let is_spectator = sender.seat.is_none();
        if text.is_empty() || is_spectator && self.are_spectators_quiet {
            return Err(ChatRefusal::Ignored);
        }
        if !sender.spend_chat(now) || is_spectator && !self.spectators_limiter.spend(ALL_SPECTATORS, now) {
            return Err(ChatRefusal::RateLimited);
        }
        let line = ChatLine {
            player: sender.identity.player,
            name: sender.name.shown.clone(),
            seat: sender.seat,
            text,
        };
        self.history.push_back(line.clone());
        while self.history.len() > HISTORY_LINES || self.history_bytes() > HISTORY_BYTES {
            self.history.pop_front();
        }
        Ok(line)
    }

    /// Returns the last lines, oldest first.
    pub fn history(&self) -> Vec<ChatLine> {
        self.history.iter().cloned().collect()
    }

    /// Keeps the limiter of someone whose connection has ended, for as long as it would hold them back.
    pub fn remember_limiter(&mut self, member: &Member, now: f64) {
        self.remembered_limiters.retain(|(_, limiter)| !limiter.is_rested(now));
        if member.chat_limiter.is_rested(now) {
            return;
        }
        if self.remembered_limiters.len() == MAX_REMEMBERED_LIMITERS {
            self.remembered_limiters.pop_front();
        }
        self.remembered_limiters.push_back((member.identity.source, member.chat_limiter));
    }

    /// Returns the limiter that a newcomer from this source starts with.
    pub(super) fn limiter_for(&self, source: u64) -> RateLimiter {
        let remembered = self.remembered_limiters.iter().rfind(|(other, _)| *other == source);
        remembered.map(|(_, limiter)| *limiter).unwrap_or_default()
    }

    fn history_bytes(&self) -> usize {
        self.history.iter().map(|line| line.name.len() + line.text.len()).sum()
    }
}
