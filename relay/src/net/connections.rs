//! One room's connections. The room's own task reads and writes their sockets, so a message passes through no channel.
//!
//! A message does not wake a real-time room, which has no use for it before its next batch of ticks. Only its time of
//! arrival is noted, for the page's clock sync. The room then reads all its sockets together, with warm caches.

use super::{
    connection::{Connection, Ended},
    runtime,
    socket::Socket,
    socket_keys::SocketKeys,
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
use warpback_core::driver::{ConnectionId, Fault};

/// A browser answers pings without running the page's timers, so a hidden tab stays connected. Pings also keep a proxy
/// from closing an idle socket.
const PING_INTERVAL: Duration = Duration::from_secs(10);

/// The connections that may have something to read, each with the time at which that arrived.
#[derive(Default)]
struct ReadyList {
    sockets: Mutex<Vec<(ConnectionId, Instant)>>,
    /// The room's task, if it is waiting for a message.
    task: AtomicWaker,
}

/// Puts one connection on the ready list when a socket of its becomes readable, which happens once after each read.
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

/// The open connections of one room.
///
/// Poll them inside `tokio::task::coop::unconstrained`. Otherwise tokio's fairness budget makes all but the first
/// hundred look blocked.
pub struct Connections {
    open: BTreeMap<ConnectionId, Connection>,
    keys: Arc<SocketKeys>,
    ready: Arc<ReadyList>,
    /// Swapped with the ready list for each read, so that a read does not allocate.
    reading: Vec<(ConnectionId, Instant)>,
    /// Scratch buffer for each outgoing frame, reused so that a write does not allocate.
    frame: Vec<u8>,
    pinged_at: Instant,
    /// The connections that have closed or failed, until the room takes them.
    ended: Vec<(ConnectionId, Ended)>,
}

impl Default for Connections {
    /// Makes connections to which no socket can be added, since no handshake knows their keys.
    fn default() -> Self {
        Self::new(Arc::default())
    }
}

impl Connections {
    pub(crate) fn new(keys: Arc<SocketKeys>) -> Self {
        Self {
            open: BTreeMap::new(),
            keys,
            ready: Arc::default(),
            reading: Vec::new(),
            frame: Vec::new(),
            pinged_at: Instant::now(),
            ended: Vec::new(),
        }
    }

    /// Adds a connection, on its first socket, under an `id` that has not been used before.
    pub fn add(&mut self, id: ConnectionId, socket: Socket) {
        let waker = Waker::from(Arc::new(SocketWaker { id, ready: self.ready.clone() }));
        // The socket may have a message already.
        waker.wake_by_ref();
        self.open.insert(id, Connection::new(socket, waker));
    }

    /// Hands a connection's sockets back as one, for the caller to close.
    pub fn remove(&mut self, id: ConnectionId) -> Option<Socket> {
        self.open.remove(&id)?.into_socket(&mut self.frame)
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
            if let Err(ended) = connection.read(arrived, &self.keys, &mut |bytes| receive(id, bytes, arrived))
            {
                self.ended.push((id, ended));
            }
        }
    }

    /// Sends a binary message without waiting. A connection that has too much unread is ended.
    pub fn write(&mut self, id: ConnectionId, bytes: &[u8]) {
        if let Some(connection) = self.open.get_mut(&id)
            && let Err(ended) = connection.write(bytes, &mut self.frame)
        {
            self.ended.push((id, ended));
        }
    }

    /// Tells a page which relays to try if it loses this one. A relay that is alone has no such `addresses`.
    pub(crate) fn send_fallbacks(&mut self, id: ConnectionId, addresses: &str) {
        if !addresses.is_empty()
            && let Some(connection) = self.open.get_mut(&id)
        {
            connection.write_text(addresses);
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
            if let Err(ended) = connection.ping(now, &mut self.frame) {
                self.ended.push((id, ended));
            }
        }
    }

    /// Takes the connections to [`remove`](Self::remove), each with its fault, or `None` if the page closed it.
    pub fn take_ended(&mut self) -> Vec<(ConnectionId, Option<Fault>)> {
        std::mem::take(&mut self.ended)
    }
}
