//! Both ends of a simulated page's bond, joined by its two links as a browser and a relay would join them.
//!
//! Asking for a key, opening a socket and closing one take no time here. Every binary message goes over the links.

use super::Link;
use crate::bond::{
    AddedHello, Bond, KeyOffer, MAX_SOCKETS, Outgoing, PageBond, SocketId, SocketRequest, acceptance,
};

/// There is nobody here to guess a key.
const KEY: &str = "00000000000000000000000000000000";

/// The sockets of one simulated page.
pub struct SimulatedSockets {
    /// The page's end.
    pub page: PageBond,
    /// Whether the relay turns added sockets away.
    pub are_refused: bool,
    relay: Bond<()>,
    /// A relay reads the connection's first message before it has a bond.
    awaits_hello: bool,
    /// The socket whose hello the relay is waiting for.
    expected: Option<SocketId>,
    /// The sockets that carry nothing any more, although neither end has been told.
    silenced: Vec<SocketId>,
}

impl SimulatedSockets {
    /// Makes a page that keeps the `pinned` number of sockets, or else as many as its link calls for.
    pub fn new(pinned: Option<usize>) -> Self {
        Self {
            page: PageBond::new(pinned),
            are_refused: false,
            relay: Bond::after_hello(()),
            awaits_hello: true,
            expected: None,
            silenced: Vec::new(),
        }
    }

    /// Lists the sockets that the relay has, oldest first.
    pub fn ids(&mut self) -> Vec<SocketId> {
        self.relay.sockets().map(|(id, ())| id).collect()
    }

    /// Closes a socket, and tells both ends. `page_ms` is the time on the page's clock.
    pub fn close(&mut self, socket: SocketId, page_ms: f64) {
        self.page.note_closed(socket, page_ms);
        self.relay.remove(socket);
    }

    /// Makes a socket lose everything from now on, as when a router forgets it.
    pub fn silence(&mut self, socket: SocketId) {
        self.silenced.push(socket);
    }

    /// Whether both ends can go on. If not, a page would connect again.
    pub fn are_whole(&self) -> bool {
        self.page.is_whole() && self.relay.is_whole()
    }

    pub(super) fn restart(&mut self) {
        self.page.restart();
        (self.relay, self.awaits_hello) = (Bond::after_hello(()), true);
        self.expected = None;
        self.silenced.clear();
    }

    /// Does what the page's bond asks for.
    pub(super) fn tend_page(&mut self, up: &mut Link, now: f64, page_ms: f64) {
        match self.page.tend(page_ms) {
            Some(SocketRequest::AskForKey(socket)) if !self.silenced.contains(&socket) => {
                self.expected = self.page.receive_offer(&KeyOffer { key: KEY, url: "" });
                if let Some((socket, hello)) = self.expected.zip(self.page.note_opened()) {
                    up.send_on(socket, now, hello);
                }
            }
            Some(SocketRequest::Close(socket)) if !self.silenced.contains(&socket) => {
                self.expected.take_if(|expected| *expected == socket);
                self.relay.remove(socket);
            }
            _ => {}
        }
    }

    /// Returns the next message for the client. `count` is given the size of each that comes, repeats included.
    pub(super) fn receive_at_page(
        &mut self,
        down: &mut Link,
        now: f64,
        page_ms: f64,
        mut count: impl FnMut(usize),
    ) -> Option<Vec<u8>> {
        let mut arrivals = std::iter::from_fn(|| down.deliver(now));
        let next = arrivals.find(|delivery| {
            count(delivery.bytes.len());
            !self.silenced.contains(&delivery.socket)
                && self.page.receive(delivery.socket, &delivery.bytes, page_ms)
        });
        next.map(|delivery| delivery.bytes)
    }

    /// Returns the next message for the room, and answers the hello of an added socket.
    pub(super) fn receive_at_relay(
        &mut self,
        (up, down): (&mut Link, &mut Link),
        now: f64,
        page_ms: f64,
    ) -> Option<Vec<u8>> {
        while let Some(delivery) = up.deliver(now) {
            let socket = delivery.socket;
            if self.silenced.contains(&socket) {
                continue;
            } else if self.expected.take_if(|expected| *expected == socket).is_some() {
                let hello = AddedHello::decode(&delivery.bytes);
                if let Some(hello) = hello.filter(|_| !self.are_refused && self.relay.count() < MAX_SOCKETS) {
                    self.relay.add(socket, (), Some(hello.first_message));
                    down.send_on(socket, now, acceptance(self.relay.next_outgoing()).into());
                } else {
                    self.page.note_closed(socket, page_ms);
                }
            } else if std::mem::take(&mut self.awaits_hello) || self.relay.accept(socket, &delivery.bytes) {
                return Some(delivery.bytes);
            }
        }
        if let Some(stuck) = self.relay.find_stuck(now) {
            self.relay.remove(stuck);
        }
        None
    }

    /// Sends one of the room's messages.
    pub(super) fn send_from_relay(&mut self, down: &mut Link, now: f64, bytes: &[u8]) {
        self.relay.send_down(bytes, &mut |Outgoing { id, bytes, .. }| down.send_on(id, now, bytes.to_vec()));
    }
}
