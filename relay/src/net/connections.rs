//! One room's sockets. The room's own task reads and writes them, so a message passes through no channel.
//!
//! A message does not wake a real-time room, which has no use for it before its next batch of ticks. Only its time of
//! arrival is noted, for the page's clock sync. The room then reads all its sockets together, with warm caches.

use super::{
    runtime,
    socket::{Received, Socket},
};
use crate::system::lock;
use futures::task::AtomicWaker;
use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
    task::{Context, Poll, Wake, Waker},
    time::Duration,
};
use tokio::time::Instant;
use warpback_core::driver::{CloseCode, ConnectionId, Fault};

/// A browser answers pings without running the page's timers, so a hidden tab stays connected. Pings also keep a proxy
/// from closing an idle socket.
const PING_INTERVAL: Duration = Duration::from_secs(10);
const SILENCE_TIMEOUT: Duration = Duration::from_secs(30);
/// The most pings and pongs that a page may send in one [`PING_INTERVAL`].
const MAX_CONTROL_FRAMES: u32 = 100;
/// The most messages that one read takes from one socket. The room's own rate limit is lower, but does not count a
/// page that the room has just removed.
const MAX_MESSAGES_PER_READ: u32 = 1000;

const TOO_MANY_MESSAGES: Fault = Fault(CloseCode::Flooding, "too many messages at once");
const TOO_MANY_PINGS: Fault = Fault(CloseCode::Flooding, "more than 10 pings a second");
const SILENT: Fault = Fault(CloseCode::Stalled, "nothing was heard for 30 seconds");

/// The sockets that may have something to read, each with the time at which that arrived.
#[derive(Default)]
struct ReadyList {
    sockets: Mutex<Vec<(ConnectionId, Instant)>>,
    /// The room's task, if it is waiting for a message.
    task: AtomicWaker,
}

/// Puts one socket on the ready list when it becomes readable, which happens once after each read.
struct SocketWaker {
    id: ConnectionId,
    ready: Arc<ReadyList>,
}

impl Wake for SocketWaker {
    fn wake(self: Arc<Self>) {
        lock(&self.ready.sockets).push((self.id, Instant::now()));
        self.ready.task.wake();
        runtime::note_activity();
    }
}

struct Connection {
    socket: Socket,
    waker: Waker,
    received_at: Instant,
    /// The pings and pongs that it has sent since the room last pinged.
    control_frames: u32,
}

/// The open sockets of one room.
///
/// Poll them inside `tokio::task::coop::unconstrained`. Otherwise tokio's fairness budget makes all but the first
/// hundred look blocked.
pub struct Connections {
    open: BTreeMap<ConnectionId, Box<Connection>>,
    ready: Arc<ReadyList>,
    /// Swapped with the ready list for each read, so that a read does not allocate.
    reading: Vec<(ConnectionId, Instant)>,
    /// Scratch buffer for each outgoing frame, reused so that a write does not allocate.
    frame: Vec<u8>,
    pinged_at: Instant,
    /// The connections that have closed or failed, until the room takes them.
    ended: Vec<(ConnectionId, Option<Fault>)>,
}

impl Default for Connections {
    fn default() -> Self {
        Self {
            open: BTreeMap::new(),
            ready: Arc::default(),
            reading: Vec::new(),
            frame: Vec::new(),
            pinged_at: Instant::now(),
            ended: Vec::new(),
        }
    }
}

impl Connections {
    /// Adds a socket under an `id` that has not been used before.
    pub fn add(&mut self, id: ConnectionId, socket: Socket) {
        let waker = Waker::from(Arc::new(SocketWaker { id, ready: self.ready.clone() }));
        // The socket may have a message already.
        waker.wake_by_ref();
        self.open.insert(
            id,
            Box::new(Connection { socket, waker, received_at: Instant::now(), control_frames: 0 }),
        );
    }

    /// Hands a socket back, for the caller to close.
    pub fn remove(&mut self, id: ConnectionId) -> Option<Socket> {
        self.open.remove(&id).map(|connection| connection.socket)
    }

    /// Lists the open connections, in rising order.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = ConnectionId> {
        self.open.keys().copied()
    }

    /// Is ready when [`read`](Self::read) has work.
    pub fn poll_readable(&self, context: &mut Context) -> Poll<()> {
        self.ready.task.register(context.waker());
        if lock(&self.ready.sockets).is_empty() { Poll::Pending } else { Poll::Ready(()) }
    }

    /// Calls `receive` with each message that has arrived, and the time at which its socket became readable. If
    /// `receive` returns a fault, that connection is ended.
    pub fn read(&mut self, mut receive: impl FnMut(ConnectionId, &[u8], Instant) -> Result<(), Fault>) {
        std::mem::swap(&mut self.reading, &mut lock(&self.ready.sockets));
        for (id, arrived) in self.reading.drain(..) {
            let Some(connection) = self.open.get_mut(&id) else { continue };
            let context = &mut Context::from_waker(&connection.waker);
            for count in 1.. {
                let Poll::Ready(received) = connection.socket.poll_receive(context) else { break };
                connection.received_at = arrived;
                connection.control_frames += u32::from(matches!(received, Received::PingOrPong));
                let outcome = match received {
                    _ if count > MAX_MESSAGES_PER_READ => Err(Some(TOO_MANY_MESSAGES)),
                    Received::Message(bytes) => receive(id, &bytes, arrived).map_err(Some),
                    Received::PingOrPong if connection.control_frames <= MAX_CONTROL_FRAMES => Ok(()),
                    Received::PingOrPong => Err(Some(TOO_MANY_PINGS)),
                    Received::Fault(fault) => Err(Some(fault)),
                    Received::Closed => Err(None),
                };
                if let Err(fault) = outcome {
                    self.ended.push((id, fault));
                    break;
                }
            }
        }
    }

    /// Sends a binary message without waiting. A connection that has too much unread is ended.
    pub fn write(&mut self, id: ConnectionId, bytes: &[u8]) {
        if let Some(connection) = self.open.get_mut(&id)
            && let Err(fault) = connection.socket.write(bytes, &mut self.frame)
        {
            self.ended.push((id, Some(fault)));
        }
    }

    /// Tells a page which relays to try if it loses this one. A relay that is alone has no such `addresses`.
    pub(crate) fn send_fallbacks(&mut self, id: ConnectionId, addresses: &str) {
        if !addresses.is_empty()
            && let Some(connection) = self.open.get_mut(&id)
        {
            // If the page has too much unread, the next binary message ends its connection.
            connection.socket.write_text(addresses).ok();
        }
    }

    /// Pings every connection if that is due, and ends those that have been silent for too long.
    pub fn ping(&mut self) {
        let now = Instant::now();
        if now - self.pinged_at < PING_INTERVAL {
            return;
        }
        self.pinged_at = now;
        for (&id, connection) in &mut self.open {
            connection.control_frames = 0;
            if now - connection.received_at >= SILENCE_TIMEOUT {
                self.ended.push((id, Some(SILENT)));
            } else if let Err(fault) = connection.socket.ping(&mut self.frame) {
                self.ended.push((id, Some(fault)));
            }
        }
    }

    /// Takes the connections to [`remove`](Self::remove), each with its fault, or `None` if the page closed it.
    pub fn take_ended(&mut self) -> Vec<(ConnectionId, Option<Fault>)> {
        std::mem::take(&mut self.ended)
    }
}
