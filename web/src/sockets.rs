//! The WebSockets of one connection to a relay. The core's [`PageBond`] decides how many there are, and what goes on each.

use crate::socket::{Dialler, Socket};
use warpback_core::driver::{ASK_FOR_KEY, FIRST_SOCKET, KeyOffer, PageBond, SocketId, SocketRequest};

pub struct Sockets {
    /// The address at which the first was opened.
    url: String,
    open: Vec<(SocketId, Socket)>,
    /// Whether the first has opened.
    pub is_connected: bool,
    /// When the first was dialled.
    pub since: f64,
}

impl Sockets {
    /// Dials the first socket. Returns `None` if the browser will not.
    pub fn dial(dialler: &Dialler, url: String, now: f64) -> Option<Self> {
        let open = vec![(FIRST_SOCKET, dialler.dial(&url, FIRST_SOCKET)?)];
        Some(Self { url, open, is_connected: false, since: now })
    }

    pub fn send(&self, id: SocketId, bytes: &[u8]) {
        if let Some(socket) = self.find(id) {
            socket.send(bytes);
        }
    }

    /// Dials the socket that the relay has given a key for. If the browser will not, the bond's attempt times out.
    pub fn take_offer(&mut self, offer: &KeyOffer, bond: &mut PageBond, dialler: &Dialler) {
        if let Some(id) = bond.receive_offer(offer)
            && let Some(socket) = dialler.dial(offer.url_or(&self.url), id)
        {
            self.open.push((id, socket));
        }
    }

    /// Does what the bond asks for.
    pub fn tend(&mut self, bond: &mut PageBond, now: f64) {
        match bond.tend(now) {
            Some(SocketRequest::AskForKey(id)) => {
                if let Some(socket) = self.find(id) {
                    socket.send_text(ASK_FOR_KEY);
                }
            }
            Some(SocketRequest::Close(id)) => self.close(id),
            None => {}
        }
    }

    pub fn close(&mut self, id: SocketId) {
        if let Some(index) = self.open.iter().position(|(open, _)| *open == id) {
            self.open.swap_remove(index);
        }
    }

    fn find(&self, id: SocketId) -> Option<&Socket> {
        self.open.iter().find(|(open, _)| *open == id).map(|(_, socket)| socket)
    }
}
