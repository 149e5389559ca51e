//! A scripted player's connection: the page's end of a bond, on real WebSockets.

use anyhow::{Context, bail};
use futures::{FutureExt, SinkExt, StreamExt, future::BoxFuture};
use std::{future::poll_fn, task::Poll, time::Instant};
use tokio::net::TcpStream;
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream, connect_async_with_config,
    tungstenite::{
        Bytes, Error, Message,
        protocol::{CloseFrame, WebSocketConfig},
    },
};
use warpback_core::driver::{
    ASK_FOR_KEY, BondStatus, FIRST_SOCKET, KeyOffer, PageBond, SocketId, SocketRequest,
};

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;
type Dialling = BoxFuture<'static, Result<Box<Socket>, Error>>;

/// What the relay has said to the player.
pub enum Received {
    /// The next message for the netcode client.
    Message(Bytes),
    /// The addresses of other relays to try.
    Redirects(String),
    /// Why the connection has ended.
    Closed(CloseFrame),
}

/// What has happened to one socket.
enum Event {
    Opened(Box<Socket>),
    Message(Message),
    Lost(Error),
}

/// The sockets of one connection to a relay.
pub struct Sockets {
    url: String,
    bond: PageBond,
    open: Vec<(SocketId, Box<Socket>)>,
    opening: Option<(SocketId, Dialling)>,
    started: Instant,
}

impl Sockets {
    /// Opens the first socket. The others, up to `count`, are added by [`tend`](Self::tend).
    pub async fn connect(url: String, count: usize) -> Result<Self, Error> {
        let open = vec![(FIRST_SOCKET, dial(url.clone()).await?)];
        Ok(Self { url, bond: PageBond::new(Some(count)), open, opening: None, started: Instant::now() })
    }

    /// Returns how many sockets the relay has accepted.
    pub fn count(&self) -> usize {
        self.bond.count()
    }

    /// Whether the relay has yet to accept or refuse some of the sockets.
    pub fn are_being_added(&self) -> bool {
        self.bond.status(self.now()) == BondStatus::Adding
    }

    /// Sends the client's messages, and returns how many bytes that took with their repeats.
    pub async fn send(&mut self, messages: impl Iterator<Item = Vec<u8>>) -> usize {
        let (now, mut outgoing) = (self.now(), Vec::new());
        let mut queue = |id, bytes: &[u8]| outgoing.push((id, Message::binary(bytes.to_vec())));
        messages.for_each(|message| self.bond.send(&message, now, &mut queue));
        self.bond.send_overdue(now, &mut queue);
        let bytes = outgoing.iter().map(|(_, message)| message.len()).sum();
        for (id, message) in outgoing {
            self.write(id, message).await;
        }
        bytes
    }

    /// Adds and replaces sockets. Call it regularly once the room has welcomed the player.
    pub async fn tend(&mut self) {
        match self.bond.tend(self.now()) {
            Some(SocketRequest::AskForKey(id)) => self.write(id, Message::text(ASK_FOR_KEY)).await,
            Some(SocketRequest::Close(id)) => self.forget(id),
            None => {}
        }
    }

    /// Waits for the relay. The size of each binary message, repeats included, is added to `down_bytes`.
    pub async fn receive(&mut self, down_bytes: &mut usize) -> anyhow::Result<Received> {
        loop {
            let (id, event) = poll_fn(|context| self.poll_event(context)).await;
            let is_being_added = self.bond.is_being_added(id);
            match event {
                Event::Opened(socket) => {
                    self.open.push((id, socket));
                    let hello = self.bond.note_opened().context("a socket opened unasked")?;
                    self.write(id, Message::binary(hello)).await;
                }
                Event::Message(Message::Binary(bytes)) => {
                    *down_bytes += bytes.len();
                    if self.bond.receive(id, &bytes, self.now()) {
                        return Ok(Received::Message(bytes));
                    }
                    anyhow::ensure!(self.bond.is_whole(), "a message was lost with its socket");
                }
                Event::Message(Message::Text(text)) if !is_being_added => match KeyOffer::decode(&text) {
                    Some(offer) => self.take_offer(&offer),
                    None => return Ok(Received::Redirects(text.to_string())),
                },
                Event::Message(Message::Close(Some(frame))) if !is_being_added => {
                    return Ok(Received::Closed(frame));
                }
                Event::Message(Message::Close(_)) if !self.survives_loss_of(id) => bail!("closed"),
                Event::Lost(error) if !self.survives_loss_of(id) => return Err(error.into()),
                Event::Message(_) | Event::Lost(_) => {}
            }
        }
    }

    fn poll_event(&mut self, context: &mut std::task::Context) -> Poll<(SocketId, Event)> {
        for (id, socket) in &mut self.open {
            if let Poll::Ready(next) = socket.poll_next_unpin(context) {
                let next = next.unwrap_or(Err(Error::ConnectionClosed));
                return Poll::Ready((*id, next.map_or_else(Event::Lost, Event::Message)));
            }
        }
        let Some((id, opening)) = &mut self.opening else { return Poll::Pending };
        let opened =
            (*id, std::task::ready!(opening.poll_unpin(context)).map_or_else(Event::Lost, Event::Opened));
        self.opening = None;
        Poll::Ready(opened)
    }

    fn take_offer(&mut self, offer: &KeyOffer) {
        if let Some(id) = self.bond.receive_offer(offer) {
            self.opening = Some((id, dial(offer.url_or(&self.url).into()).boxed()));
        }
    }

    fn survives_loss_of(&mut self, id: SocketId) -> bool {
        self.forget(id);
        self.bond.note_closed(id, self.now());
        self.bond.is_whole()
    }

    fn forget(&mut self, id: SocketId) {
        self.open.retain(|(open, _)| *open != id);
        self.opening.take_if(|(opening, _)| *opening == id);
    }

    async fn write(&mut self, id: SocketId, message: Message) {
        if let Some((_, socket)) = self.open.iter_mut().find(|(open, _)| *open == id) {
            // The relay's reason for closing may be waiting to be read.
            socket.send(message).await.ok();
        }
    }

    fn now(&self) -> f64 {
        self.started.elapsed().as_secs_f64() * 1000.0
    }
}

async fn dial(url: String) -> Result<Box<Socket>, Error> {
    let config = WebSocketConfig::default().read_buffer_size(4096);
    Ok(Box::new(connect_async_with_config(url, Some(config), true).await?.0))
}
