//! Keeps what a player has asked of the room, such as a line of chat or "again", until it cannot have been lost.
//!
//! Each request has a number, and the recent ones are sent again after each welcome. The room carries out only the
//! numbers that it has not seen. That covers a link which died unnoticed, and a crash which took back the room's last
//! moments, with no acknowledgements.

use std::collections::VecDeque;

/// A request is forgotten once the room is still being heard from this long after it. A room whose client has gone
/// silent stops sending within half of that.
const KEPT_MS: f64 = 10_000.0;
/// The most that are kept. On a live connection the oldest gives way.
const MAX_KEPT: usize = 32;
/// The most that can be made without a connection, which is as many lines of chat as the room takes at once.
const MAX_UNSENT: usize = 5;

#[derive(Default)]
pub struct Requests {
    kept: VecDeque<Request>,
    last_number: u32,
    /// The name of the room that they are meant for, once there has been one.
    room: Option<String>,
}

struct Request {
    number: u32,
    message: Vec<u8>,
    /// When the room was last heard from before it was sent, or `None` if it has not been sent.
    sent_at: Option<f64>,
}

impl Requests {
    /// Adds an encoded message. Returns false if too many are waiting. One that repeats the last unsent one counts once,
    /// since people press a button again when nothing happens.
    pub fn add(&mut self, message: Vec<u8>) -> bool {
        let mut unsent = self.kept.iter().filter(|request| request.sent_at.is_none());
        if unsent.clone().next_back().is_some_and(|last| last.message == message) {
            return true;
        }
        if unsent.nth(MAX_UNSENT - 1).is_some() {
            return false;
        }
        if self.kept.len() == MAX_KEPT {
            self.kept.pop_front();
        }
        self.last_number += 1;
        self.kept.push_back(Request { number: self.last_number, message, sent_at: None });
        true
    }

    /// Notes which room the player is in, and forgets what was meant for another. Returns false if any of that was unsent.
    pub fn enter(&mut self, room: &str) -> bool {
        if self.room.replace(room.into()).is_none_or(|last| last == room) {
            return true;
        }
        self.kept.drain(..).all(|request| request.sent_at.is_some())
    }

    /// Forgets the requests that have surely arrived. `heard_at` is the time of the room's last message.
    pub fn forget_old(&mut self, heard_at: f64) {
        self.kept.retain(|request| request.sent_at.is_none_or(|sent_at| heard_at - sent_at < KEPT_MS));
    }

    /// Hands each unsent request to `send`, or all of them on a new connection.
    pub fn send(&mut self, is_new_connection: bool, heard_at: f64, mut send: impl FnMut(u32, &[u8])) {
        for request in &mut self.kept {
            if is_new_connection || request.sent_at.is_none() {
                request.sent_at = Some(heard_at);
                send(request.number, &request.message);
            }
        }
    }
}
