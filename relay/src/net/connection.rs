//! One page's connection: the relay's end of a bond of up to four sockets, and the limits that those share.

use super::{
    socket::{Received, Socket},
    socket_keys::{AddedSocket, IssuedKey, SocketKeys},
};
use std::{
    sync::Arc,
    task::{Context, Poll, Waker},
    time::Duration,
};
use tokio::time::Instant;
use warpback_core::driver::{
    Bond, CloseCode, Fault, MAX_SOCKETS, Outgoing, Rate, RateLimiter, SocketId, acceptance,
};

const SILENCE_TIMEOUT: Duration = Duration::from_secs(30);
/// The most pings, pongs and requests for keys that a page may send from one of the room's pings to the next.
const MAX_CONTROL_FRAMES: u32 = 100;
/// The most messages that one read takes from one socket. The room's own rate limit is lower, but does not count a
/// page that the room has just removed.
const MAX_MESSAGES_PER_READ: u32 = 1000;
/// The room never sees a repeat, so those have a limit of their own. It is the room's, for each socket beyond the first.
const REPEATS: Rate = Rate { burst: 1800, interval_ms: 1000.0 / 900.0 };
/// A request for a key that is over this rate gets no answer.
const KEYS: Rate = Rate { burst: 6, interval_ms: 2000.0 };

const TOO_MANY_MESSAGES: Fault = Fault(CloseCode::Flooding, "too many messages at once");
const TOO_MANY_REPEATS: Fault = Fault(CloseCode::Flooding, "more than 900 repeated messages a second");
const TOO_MANY_PINGS: Fault = Fault(CloseCode::Flooding, "more than 10 pings a second");
const SILENT: Fault = Fault(CloseCode::Stalled, "nothing was heard for 30 seconds");
const TOO_MANY_SOCKETS: Fault = Fault(CloseCode::NotAdded, "a connection has at most 4 sockets");

/// Why a connection has ended: its fault, or `None` if the page has closed it.
pub type Ended = Option<Fault>;

/// What a connection keeps once its page has asked for another socket. Most never do.
struct Bonding {
    since: Instant,
    key: Option<IssuedKey>,
    key_limiter: RateLimiter,
    repeat_limiter: RateLimiter,
}

impl Bonding {
    fn new(since: Instant) -> Self {
        Self { since, key: None, key_limiter: RateLimiter::default(), repeat_limiter: RateLimiter::default() }
    }

    fn ms_at(&self, time: Instant) -> f64 {
        (time - self.since).as_secs_f64() * 1000.0
    }
}

pub struct Connection {
    bond: Bond<Socket>,
    bonding: Option<Box<Bonding>>,
    /// It is woken when any of the sockets becomes readable, and when one is added.
    waker: Waker,
    received_at: Instant,
    /// The control frames that the page has sent since the room last pinged.
    control_frames: u32,
}

impl Connection {
    pub fn new(socket: Socket, waker: Waker) -> Self {
        Self {
            bond: Bond::after_hello(socket),
            bonding: None,
            waker,
            received_at: Instant::now(),
            control_frames: 0,
        }
    }

    /// Sends what is held back, and returns the sockets as one, so that all are closed with the same reason.
    pub fn into_socket(mut self, frame: &mut Vec<u8>) -> Option<Socket> {
        self.write_with(frame, Bond::flush).ok();
        self.bond.into_sockets().reduce(Socket::close_together_with)
    }

    /// Calls `receive` with each new message. `arrived` is when the first of the sockets became readable.
    pub fn read(
        &mut self,
        arrived: Instant,
        keys: &Arc<SocketKeys>,
        receive: &mut impl FnMut(&[u8]) -> Result<(), Fault>,
    ) -> Result<(), Ended> {
        let mut index = 0;
        while let Some((id, _)) = self.bond.nth(index) {
            if self.read_socket(index, arrived, keys, receive)? {
                index += 1;
            } else {
                self.drop_socket(id, None)?;
            }
        }
        let Some(bonding) = &mut self.bonding else { return Ok(()) };
        let now = bonding.ms_at(arrived);
        if let Some(key) = &mut bonding.key
            && let Poll::Ready(added) = key.poll_arrival(&mut Context::from_waker(&self.waker))
        {
            bonding.key = None;
            added.into_iter().for_each(|added| self.add(added));
        }
        self.bond.find_stuck(now).map_or(Ok(()), |stuck| self.drop_socket(stuck, None))
    }

    /// Sends a binary message without waiting.
    pub fn write(&mut self, bytes: &[u8], frame: &mut Vec<u8>) -> Result<(), Ended> {
        self.write_with(frame, |bond, write| bond.send_down(bytes, write))
    }

    /// Sends a text message on every socket. If the page has too much unread, the next binary message finds that.
    pub fn write_text(&mut self, text: &str) {
        for (_, socket) in self.bond.sockets() {
            socket.write_text(text).ok();
        }
    }

    /// Pings every socket, unless all have been silent for too long.
    pub fn ping(&mut self, now: Instant, frame: &mut Vec<u8>) -> Result<(), Ended> {
        self.control_frames = 0;
        if now - self.received_at >= SILENCE_TIMEOUT {
            return Err(Some(SILENT));
        }
        // A stream that has gone quiet gives no socket a turn, and its last message may be on one that has died.
        self.write_with(frame, Bond::flush)?;
        let failures = self.bond.sockets().filter_map(|(id, socket)| Some((id, socket.ping(frame).err()?)));
        let failed = failures.collect();
        self.drop_failed(failed)
    }

    /// Reads all that the socket at this index has. Returns whether it is still open.
    fn read_socket(
        &mut self,
        index: usize,
        arrived: Instant,
        keys: &Arc<SocketKeys>,
        receive: &mut impl FnMut(&[u8]) -> Result<(), Fault>,
    ) -> Result<bool, Fault> {
        for _ in 0..=MAX_MESSAGES_PER_READ {
            let Some((id, socket)) = self.bond.nth(index) else { return Ok(false) };
            let Poll::Ready(received) = socket.poll_receive(&mut Context::from_waker(&self.waker)) else {
                return Ok(true);
            };
            self.received_at = arrived;
            match received {
                Received::Message(bytes) if self.bond.accept(id, &bytes) => receive(&bytes)?,
                Received::Message(_) => self.count_repeat(arrived)?,
                Received::PingOrPong => self.count_control_frame()?,
                Received::AskForKey => {
                    self.count_control_frame()?;
                    self.offer_key(index, arrived, keys);
                }
                Received::Fault(fault) => return Err(fault),
                Received::Closed => return Ok(false),
            }
        }
        Err(TOO_MANY_MESSAGES)
    }

    fn count_control_frame(&mut self) -> Result<(), Fault> {
        self.control_frames += 1;
        if self.control_frames <= MAX_CONTROL_FRAMES { Ok(()) } else { Err(TOO_MANY_PINGS) }
    }

    fn count_repeat(&mut self, arrived: Instant) -> Result<(), Fault> {
        let Some(bonding) = &mut self.bonding else { return Ok(()) };
        let now = bonding.ms_at(arrived);
        if bonding.repeat_limiter.spend(REPEATS, now) { Ok(()) } else { Err(TOO_MANY_REPEATS) }
    }

    /// Answers on the socket at this index with a new key, which withdraws any earlier one.
    fn offer_key(&mut self, index: usize, arrived: Instant, keys: &Arc<SocketKeys>) {
        let bonding = self.bonding.get_or_insert_with(|| Box::new(Bonding::new(arrived)));
        let now = bonding.ms_at(arrived);
        if bonding.key_limiter.spend(KEYS, now)
            && let Some((_, socket)) = self.bond.nth(index)
        {
            socket.write_text(&bonding.key.insert(keys.issue()).offer()).ok();
        }
    }

    fn add(&mut self, AddedSocket { mut socket, first_message }: AddedSocket) {
        if self.bond.count() == MAX_SOCKETS {
            tokio::spawn(socket.close(Some(TOO_MANY_SOCKETS)));
            return;
        }
        socket.write(&acceptance(self.bond.next_outgoing()), &mut Vec::new()).ok();
        let id = self.bond.new_id();
        self.bond.add(id, socket, Some(first_message));
        // The page does not wait for the acceptance, so the socket may have messages already.
        self.waker.wake_by_ref();
    }

    /// Goes on without a socket that has closed or failed. If the others cannot, the connection ends for that `cause`.
    fn drop_socket(&mut self, id: SocketId, cause: Ended) -> Result<(), Ended> {
        if self.bond.count() == 1 {
            return Err(cause);
        }
        let was_oldest = self.bond.nth(0).is_some_and(|(oldest, _)| oldest == id);
        let Some(mut socket) = self.bond.remove(id) else { return Ok(()) };
        // The oldest socket is the one that counts as a client.
        if let Some((_, heir)) = self.bond.nth(0).filter(|_| was_oldest) {
            std::mem::swap(&mut heir.permit, &mut socket.permit);
        }
        tokio::spawn(socket.close(None));
        if self.bond.is_whole() { Ok(()) } else { Err(cause) }
    }

    /// Runs `send` with a function that writes each socket's turn in one system call.
    fn write_with(
        &mut self,
        frame: &mut Vec<u8>,
        send: impl FnOnce(&mut Bond<Socket>, &mut dyn FnMut(Outgoing<Socket>)),
    ) -> Result<(), Ended> {
        let mut failed = Vec::new();
        frame.clear();
        send(&mut self.bond, &mut |Outgoing { id, socket, bytes, is_last }| {
            Socket::append_message(bytes, frame);
            if is_last {
                failed.extend(socket.write_frames(frame).err().map(|fault| (id, fault)));
                frame.clear();
            }
        });
        self.drop_failed(failed)
    }

    fn drop_failed(&mut self, failed: Vec<(SocketId, Fault)>) -> Result<(), Ended> {
        failed.into_iter().try_for_each(|(id, fault)| self.drop_socket(id, Some(fault)))
    }
}
