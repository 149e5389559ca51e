//! Queues what a player asks of the room, such as a command or a line of chat, and keeps it until it cannot have been lost.
//!
//! Each request has a number, and the room carries out only the numbers that it has not seen. The room says from which
//! number it wants them again: after each welcome, and whenever they have come faster than it takes them. That covers a
//! link which died unnoticed, a stall, and a crash which took back the room's last moments, with no acknowledgements.

use crate::protocol::{MAX_BATCHED_REQUESTS, MAX_CLIENT_MESSAGE_BYTES};
use std::{collections::VecDeque, fmt};

/// A request is forgotten once the room is still being heard from this long after it. A room whose client has gone
/// silent stops sending within half of that.
const KEPT_MS: f64 = 10_000.0;
/// One batch is sent in each such time.
const INTERVAL_MS: f64 = 50.0;
/// The most that wait to be sent.
const MAX_UNSENT: usize = 256;
/// The most that are kept, which is more than can be sent in `KEPT_MS`.
const MAX_KEPT: usize = 4096;
/// What a batch's number and count, and each request's length, add at most.
const BATCH_HEAD_BYTES: usize = 7;
const LENGTH_BYTES: usize = 2;

/// Why a command was not accepted for sending.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CommandError {
    /// Encoded, it is more than 2,038 bytes.
    TooLarge,
    /// 256 commands are waiting already, because the link is down or they have come faster than 240 a second.
    TooMany,
    /// The page is only watching.
    NoSeat,
}

impl CommandError {
    #[doc(hidden)]
    pub const fn message(self) -> &'static str {
        match self {
            Self::TooLarge => "a command of over 2,038 bytes was refused",
            Self::TooMany => "a command was refused, as 256 are waiting",
            Self::NoSeat => "a spectator's command was refused",
        }
    }
}

impl fmt::Display for CommandError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.message())
    }
}

impl std::error::Error for CommandError {}

#[derive(Default)]
pub struct Requests {
    /// Their numbers are consecutive, and end with `last_number`.
    kept: VecDeque<Request>,
    last_number: u32,
    /// How many of the last of those have yet to be sent.
    unsent: usize,
    /// When the next batch is earned, and whether one has been.
    due_at: f64,
    is_due: bool,
    /// The name of the room that they are meant for, once there has been one.
    room: Option<String>,
}

struct Request {
    message: Vec<u8>,
    /// When the room was last heard from before it was sent.
    sent_at: f64,
}

impl Requests {
    /// Queues an encoded message.
    pub fn add(&mut self, message: Vec<u8>) -> Result<(), CommandError> {
        if BATCH_HEAD_BYTES + LENGTH_BYTES + message.len() > MAX_CLIENT_MESSAGE_BYTES {
            return Err(CommandError::TooLarge);
        } else if self.unsent >= MAX_UNSENT || self.kept.len() >= MAX_KEPT {
            return Err(CommandError::TooMany);
        }
        self.kept.push_back(Request { message, sent_at: 0.0 });
        self.last_number += 1;
        self.unsent += 1;
        Ok(())
    }

    pub fn unsent(&self) -> usize {
        self.unsent
    }

    /// Whether this is the same as the last message that is waiting to be sent.
    pub fn is_repeat(&self, message: &[u8]) -> bool {
        self.unsent > 0 && self.kept.back().is_some_and(|last| last.message == message)
    }

    /// Notes which room the player is in, and forgets what was meant for another. Returns false if any of that was unsent.
    pub fn enter(&mut self, room: &str) -> bool {
        if self.room.replace(room.into()).is_none_or(|last| last == room) {
            return true;
        }
        self.kept.clear();
        std::mem::take(&mut self.unsent) == 0
    }

    /// Forgets the requests that have surely arrived. `heard_at` is the time of the room's last message.
    pub fn forget_old(&mut self, heard_at: f64) {
        while self.kept.len() > self.unsent
            && self.kept.front().is_some_and(|it| heard_at - it.sent_at >= KEPT_MS)
        {
            self.kept.pop_front();
        }
    }

    /// Has every request after this number sent again.
    pub fn resend_after(&mut self, number: u32) {
        let wanted = self.last_number.saturating_sub(number) as usize;
        self.unsent = self.unsent.max(wanted.min(self.kept.len()));
    }

    /// Lets time pass, which earns the next batch.
    pub fn pace(&mut self, now: f64) {
        if now >= self.due_at {
            self.due_at = now.max(self.due_at + INTERVAL_MS);
            self.is_due = true;
        }
    }

    /// Returns the number of the first request of the next batch and its messages, if one is waiting and has been earned.
    pub fn take_batch(&mut self, heard_at: f64) -> Option<(u32, Vec<Vec<u8>>)> {
        if self.unsent == 0 || !std::mem::take(&mut self.is_due) {
            return None;
        }
        let first = self.last_number + 1 - self.unsent as u32;
        let (mut messages, mut bytes) = (Vec::new(), BATCH_HEAD_BYTES);
        while messages.len() < MAX_BATCHED_REQUESTS
            && let Some(request) = self.kept.get_mut(self.kept.len() - self.unsent)
        {
            bytes += LENGTH_BYTES + request.message.len();
            if bytes > MAX_CLIENT_MESSAGE_BYTES {
                break;
            }
            request.sent_at = heard_at;
            messages.push(request.message.clone());
            self.unsent -= 1;
        }
        Some((first, messages))
    }
}
