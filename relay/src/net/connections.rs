//! One room's sockets. The room's own task reads and writes them, so a message costs no channel.
//!
//! A message does not wake a real-time room, which has no use for it before its next beat. Only its time of arrival is
//! noted, for the page's clock, and the room then reads all its sockets together, with warm caches.

use crate::{
    lock,
    net::runtime,
    net::socket::{Received, Socket},
};
use futures::task::AtomicWaker;
use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
    task::{Context, Poll, Wake, Waker},
    time::Duration,
};
use tokio::time::Instant;
use warpback_core::driver::{CloseCode, ConnectionId, Fault};

/// A browser answers pings without the page's timers, so a hidden tab stays. Proxies see traffic, too.
const PING_EVERY: Duration = Duration::from_secs(10);
const DEAD_AFTER: Duration = Duration::from_secs(30);
const MAX_PULSES_BETWEEN_PINGS: u32 = 100;
/// The room allows fewer, but counts none from a page that it has just sent out.
const MAX_AT_ONCE: u32 = 1000;

/// The sockets that may have something to read, with the time at which it came, and a task that waits for that.
#[derive(Default)]
struct ReadyList {
    sockets: Mutex<Vec<(ConnectionId, Instant)>>,
    task: AtomicWaker,
}

/// A socket's waker, which rings once after each read.
struct SocketWaker(ConnectionId, Arc<ReadyList>);

impl Wake for SocketWaker {
    fn wake(self: Arc<Self>) {
        lock(&self.1.sockets).push((self.0, Instant::now()));
        self.1.task.wake();
        runtime::stir();
    }
}

struct Connection {
    socket: Socket,
    waker: Waker,
    received_at: Instant,
    pulses: u32,
}

/// Poll them outside tokio's fairness budget, which would make all but the first hundred look blocked.
pub struct Connections {
    open: BTreeMap<ConnectionId, Box<Connection>>,
    ready: Arc<ReadyList>,
    reading: Vec<(ConnectionId, Instant)>,
    frame: Vec<u8>,
    pinged_at: Instant,
    /// Those that have closed or failed, until the room takes them.
    ended: Vec<(ConnectionId, Option<Fault>)>,
}

impl Default for Connections {
    fn default() -> Self {
        let (open, ready, reading, frame, ended) = Default::default();
        Self { open, ready, reading, frame, pinged_at: Instant::now(), ended }
    }
}

impl Connections {
    /// `id` has not been used before.
    pub fn add(&mut self, id: ConnectionId, socket: Socket) {
        let waker = Waker::from(Arc::new(SocketWaker(id, self.ready.clone())));
        waker.wake_by_ref();
        self.open.insert(id, Box::new(Connection { socket, waker, received_at: Instant::now(), pulses: 0 }));
    }

    /// Hands a socket back, to be closed.
    pub fn remove(&mut self, id: ConnectionId) -> Option<Socket> {
        self.open.remove(&id).map(|connection| connection.socket)
    }

    /// In rising order.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = ConnectionId> {
        self.open.keys().copied()
    }

    /// Ready when [`read`](Self::read) has work.
    pub fn poll_readable(&self, context: &mut Context) -> Poll<()> {
        self.ready.task.register(context.waker());
        if lock(&self.ready.sockets).is_empty() { Poll::Pending } else { Poll::Ready(()) }
    }

    /// Gives `receive` each message that has come, and when that socket's first did. A fault from it ends that connection.
    pub fn read(&mut self, mut receive: impl FnMut(ConnectionId, &[u8], Instant) -> Result<(), Fault>) {
        std::mem::swap(&mut self.reading, &mut lock(&self.ready.sockets));
        for (id, arrived) in self.reading.drain(..) {
            let Some(connection) = self.open.get_mut(&id) else { continue };
            let context = &mut Context::from_waker(&connection.waker);
            for count in 1.. {
                let Poll::Ready(received) = connection.socket.poll_receive(context) else { break };
                connection.received_at = arrived;
                connection.pulses += u32::from(matches!(received, Received::PingOrPong));
                let outcome = match received {
                    _ if count > MAX_AT_ONCE => {
                        Err(Some(Fault(CloseCode::Flooding, "too many messages at once")))
                    }
                    Received::Message(bytes) => receive(id, &bytes, arrived).map_err(Some),
                    Received::PingOrPong if connection.pulses <= MAX_PULSES_BETWEEN_PINGS => Ok(()),
                    Received::PingOrPong => {
                        Err(Some(Fault(CloseCode::Flooding, "more than 10 pings a second")))
                    }
                    Received::Fault(fault) => Err(Some(fault)),
                    Received::Gone => Err(None),
                };
                if let Err(fault) = outcome {
                    self.ended.push((id, fault));
                    break;
                }
            }
        }
    }

    /// Never waits. A page that has too much unread is ended.
    pub fn write(&mut self, id: ConnectionId, bytes: &[u8]) {
        let Some(connection) = self.open.get_mut(&id) else { return };
        self.ended
            .extend(connection.socket.write(bytes, &mut self.frame).err().map(|fault| (id, Some(fault))));
    }

    /// Tells a page where to try if it loses this relay. One that has too much unread is ended by its next message.
    pub(crate) fn direct(&mut self, id: ConnectionId, directions: &str) {
        if let Some(connection) = self.open.get_mut(&id).filter(|_| !directions.is_empty()) {
            connection.socket.write_text(directions).ok();
        }
    }

    /// Pings, when that is due, and ends those that have been silent for too long.
    pub fn ping(&mut self) {
        let now = Instant::now();
        if now - self.pinged_at < PING_EVERY {
            return;
        }
        self.pinged_at = now;
        for (&id, connection) in &mut self.open {
            connection.pulses = 0;
            let pinged = match now - connection.received_at >= DEAD_AFTER {
                true => Err(Fault(CloseCode::Stalled, "nothing was heard for 30 seconds")),
                false => connection.socket.ping(&mut self.frame),
            };
            self.ended.extend(pinged.err().map(|fault| (id, Some(fault))));
        }
    }

    /// Those to [`remove`](Self::remove), and why, unless they left.
    pub fn take_ended(&mut self) -> Vec<(ConnectionId, Option<Fault>)> {
        std::mem::take(&mut self.ended)
    }
}
