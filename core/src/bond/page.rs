//! The page's end of a bond. It does no I/O: its driver tells it what the sockets do, and carries out what it asks for.

use super::{
    demand::Demand,
    signals::{AddedHello, KeyOffer, read_acceptance},
    streams::{Bond, SocketId},
};

/// The page sends each message at once on this many sockets. Inputs are few and small, and one that came a turn late
/// would miss its tick.
const COPIES: usize = 2;
/// When the page has sent nothing for this long, the repeats that are waiting for a turn go without one.
const MAX_HOLD_MS: f64 = 70.0;
/// A socket that has not been accepted this long after its key was asked for counts as refused.
const ADDING_TIMEOUT_MS: f64 = 5000.0;
/// The pause after an attempt to add a socket. It doubles with each failure in a row, up to about two minutes.
const PAUSE_MS: f64 = 1000.0;
const MAX_DOUBLINGS: u32 = 7;

/// What the driver must do.
#[derive(Debug, PartialEq)]
pub enum SocketRequest {
    /// Send [`ASK_FOR_KEY`](super::ASK_FOR_KEY) on this socket.
    AskForKey(SocketId),
    /// Close this socket.
    Close(SocketId),
}

/// What the sockets are doing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BondStatus {
    /// There is one, and the link calls for no more.
    Single,
    /// Another is being added.
    Adding,
    /// There are several, which share the stream.
    Bonded,
    /// The link calls for another, but the last attempt to add one failed.
    Refused,
    /// There is one, because several did no better.
    NoGain,
}

/// How far the socket that is being added has got.
enum Adding {
    AwaitingKey,
    Opening {
        id: SocketId,
        key: String,
    },
    /// It is in the bond, and is sent messages, but its own cannot be counted yet.
    AwaitingAcceptance(SocketId),
}

/// The page's sockets. One of these lives through any number of connections. Times are on the page's clock.
pub struct PageBond {
    bond: Bond<()>,
    demand: Demand,
    /// A number of sockets to keep whatever the link is like, for measurements.
    pinned: Option<usize>,
    adding: Option<Adding>,
    /// When the attempt to add a socket times out or, if there is none, when the next may begin.
    deadline: f64,
    /// How many attempts in a row have failed.
    failures: u32,
    sent_at: f64,
}

impl PageBond {
    /// Makes a bond that keeps the `pinned` number of sockets, or else as many as its link calls for.
    pub fn new(pinned: Option<usize>) -> Self {
        Self {
            bond: Bond::new(()),
            demand: Demand::default(),
            pinned,
            adding: None,
            deadline: 0.0,
            failures: 0,
            sent_at: 0.0,
        }
    }

    /// Starts a new connection on [`FIRST_SOCKET`](super::FIRST_SOCKET). What has been learnt of the link is kept.
    pub fn restart(&mut self) {
        self.demand.note_reconnected();
        *self = Self { demand: std::mem::take(&mut self.demand), ..Self::new(self.pinned) };
    }

    /// Returns how many sockets the relay has accepted.
    pub fn count(&self) -> usize {
        self.bond.count() - usize::from(matches!(self.adding, Some(Adding::AwaitingAcceptance(_))))
    }

    /// Says what the sockets are doing.
    pub fn status(&self, now: f64) -> BondStatus {
        if self.count() < self.wanted() {
            if self.failures > 0 { BondStatus::Refused } else { BondStatus::Adding }
        } else if self.count() > 1 {
            BondStatus::Bonded
        } else if self.demand.has_no_gain(now) {
            BondStatus::NoGain
        } else {
            BondStatus::Single
        }
    }

    /// Whether the link has been losing packets or stalling lately.
    pub fn is_link_poor(&self, now: f64) -> bool {
        self.demand.is_link_poor(now)
    }

    /// Whether a socket is the one that is being added. Nothing that it says is about the connection.
    pub fn is_being_added(&self, socket: SocketId) -> bool {
        self.being_added() == Some(socket)
    }

    /// Whether the connection can go on.
    pub fn is_whole(&self) -> bool {
        self.bond.is_whole()
    }

    /// Sends one of the client's messages.
    pub fn send(&mut self, bytes: &[u8], now: f64, write: &mut dyn FnMut(SocketId, &[u8])) {
        self.sent_at = now;
        self.bond.send(bytes, COPIES, &mut |outgoing| write(outgoing.id, outgoing.bytes));
    }

    /// Sends the repeats that have waited for too long. Call it after each frame's messages.
    pub fn send_overdue(&mut self, now: f64, write: &mut dyn FnMut(SocketId, &[u8])) {
        if now - self.sent_at >= MAX_HOLD_MS {
            self.bond.flush(&mut |outgoing| write(outgoing.id, outgoing.bytes));
        }
    }

    /// Takes a binary message, and returns whether it is the client's next.
    pub fn receive(&mut self, socket: SocketId, bytes: &[u8], now: f64) -> bool {
        if self.is_being_added(socket) {
            // If this is no acceptance, the attempt times out.
            if let Some(first) = read_acceptance(bytes) {
                self.bond.start_counting(socket, first);
                self.end_attempt(0, now);
            }
            return false;
        }
        let is_next = self.bond.accept(socket, bytes);
        if is_next {
            self.demand.note_message();
        }
        is_next
    }

    /// Takes the relay's offer of a key. If that was asked for, it returns the id of a socket that the driver must open.
    pub fn receive_offer(&mut self, offer: &KeyOffer) -> Option<SocketId> {
        let adding = self.adding.as_mut().filter(|adding| matches!(adding, Adding::AwaitingKey))?;
        let id = self.bond.new_id();
        *adding = Adding::Opening { id, key: offer.key.to_owned() };
        Some(id)
    }

    /// Learns that the socket which is being added has opened, and returns the first message to send on it.
    pub fn note_opened(&mut self) -> Option<Vec<u8>> {
        let Some(Adding::Opening { id, key }) = &self.adding else { return None };
        let hello = AddedHello { key, first_message: self.bond.next_outgoing() }.encode();
        self.bond.add(*id, (), None);
        self.adding = Some(Adding::AwaitingAcceptance(*id));
        Some(hello)
    }

    /// Learns that a socket has closed. Ask [`is_whole`](Self::is_whole) next.
    pub fn note_closed(&mut self, socket: SocketId, now: f64) {
        if self.is_being_added(socket) {
            self.end_attempt(self.failures + 1, now);
        }
        self.bond.remove(socket);
    }

    /// Notes that the page has spent `ms` ready for a message, while the room should send one every `interval_ms`. Time
    /// in which the page itself was busy must be left out, or a slow page would blame its link.
    pub fn note_wait(&mut self, ms: f64, interval_ms: f64, now: f64) {
        self.demand.note_wait(ms, interval_ms, now);
    }

    /// Decides what to do about the sockets. Call it regularly once the room has welcomed the connection.
    pub fn tend(&mut self, now: f64) -> Option<SocketRequest> {
        if self.bond.is_covering() {
            self.demand.note_gain(now);
        }
        if self.count() == 1 {
            self.demand.note_short_of_sockets();
        }
        self.demand.relax(now);

        let unwanted = if self.adding.is_none() {
            self.bond.find_stuck(now).or_else(|| self.find_spare())
        } else if now >= self.deadline {
            let socket = self.being_added();
            self.end_attempt(self.failures + 1, now);
            socket
        } else {
            return None;
        };
        if let Some(socket) = unwanted {
            self.bond.remove(socket);
            Some(SocketRequest::Close(socket))
        } else if self.count() < self.wanted() && now >= self.deadline {
            self.adding = Some(Adding::AwaitingKey);
            self.deadline = now + ADDING_TIMEOUT_MS;
            self.bond.nth(0).map(|(oldest, ())| SocketRequest::AskForKey(oldest))
        } else {
            None
        }
    }

    fn wanted(&self) -> usize {
        self.pinned.unwrap_or(self.demand.sockets())
    }

    /// Returns a socket that is one too many, if there is one. The oldest are kept, because the first alone carries long
    /// messages.
    fn find_spare(&mut self) -> Option<SocketId> {
        let wanted = self.wanted();
        self.bond.nth(wanted).map(|(id, ())| id)
    }

    fn being_added(&self) -> Option<SocketId> {
        match self.adding {
            Some(Adding::Opening { id, .. } | Adding::AwaitingAcceptance(id)) => Some(id),
            Some(Adding::AwaitingKey) | None => None,
        }
    }

    fn end_attempt(&mut self, failures: u32, now: f64) {
        self.adding = None;
        self.failures = failures.min(MAX_DOUBLINGS);
        self.deadline = now + PAUSE_MS * f64::from(1 << self.failures);
    }
}
