//! A game client on a real WebSocket, which the test drives one message at a time.

use crate::TIMEOUT;
use serde_json::Value;
use std::{net::TcpStream, time::Instant};
use tokio_tungstenite::tungstenite::{Message, WebSocket};
use warpback_core::{
    Game,
    driver::{Client, JoinRequest, Notice},
};

/// The client that a page runs, with a blocking socket. It reads and sends only when a test calls it.
pub struct Visitor<G: Game> {
    /// The connection, for tests that read or write past the client.
    pub socket: WebSocket<TcpStream>,
    /// The netcode, which holds the predicted state.
    pub client: Client<G>,
    started: Instant,
}

impl<G: Game> Visitor<G> {
    /// Sends the hello with `request`, and does not wait for the answer.
    pub(crate) fn connect(socket: WebSocket<TcpStream>, request: JoinRequest) -> Self {
        let mut visitor = Self { socket, client: Client::new(request), started: Instant::now() };
        visitor.client.connect(0.0);
        visitor.flush();
        visitor
    }

    /// Connects again over a new socket, as a page does that has lost its old one.
    pub fn reconnect(&mut self, socket: WebSocket<TcpStream>) {
        self.socket = socket;
        self.client.connect(self.now());
        self.flush();
    }

    /// Sends every message that the client has queued.
    pub fn flush(&mut self) {
        for message in self.client.take_outgoing() {
            self.socket.send(Message::binary(message)).unwrap();
        }
    }

    /// Waits for one message, plays one frame, and returns the client's notices. Panics if the relay closes the socket.
    pub fn step(&mut self, controller: &mut dyn FnMut(&G) -> G::Input) -> Vec<Notice<G>> {
        assert!(self.started.elapsed() < 3 * TIMEOUT, "what the test waits for never came");
        let message = self.socket.read().unwrap();
        assert!(!message.is_close(), "{message:?}");
        if let Message::Binary(bytes) = message {
            self.client.receive(&bytes, self.now());
        }
        self.frame(controller);
        self.client.take_notices()
    }

    /// Plays one frame with inputs from `controller`, and sends them. It reads nothing.
    pub fn frame(&mut self, controller: &mut dyn FnMut(&G) -> G::Input) {
        self.client.frame(self.now(), &mut |game, _| controller(game));
        self.flush();
    }

    /// Returns the client's clock, in milliseconds since it connected.
    pub fn now(&self) -> f64 {
        self.started.elapsed().as_secs_f64() * 1000.0
    }

    /// Plays with `input` held until `pick` returns a value for a notice, and returns that value.
    pub fn play_until<T>(&mut self, input: G::Input, mut pick: impl FnMut(Notice<G>) -> Option<T>) -> T {
        loop {
            if let Some(found) = self.step(&mut |_| input).into_iter().find_map(&mut pick) {
                return found;
            }
        }
    }

    /// Waits until a room admits the client. Returns the room's name and the seat's token, which a spectator lacks.
    pub fn await_welcome(&mut self) -> (String, Option<String>) {
        self.play_until(G::Input::default(), |notice| match notice {
            Notice::Welcome { room, token, .. } => Some((room, token)),
            _ => None,
        })
    }

    /// Waits for the relay's first answer. Returns the close frame's code and reason if that is a refusal.
    pub fn refusal(&mut self) -> Option<(u16, String)> {
        loop {
            match self.socket.read().unwrap() {
                Message::Close(frame) => {
                    return frame.map(|frame| (frame.code.into(), frame.reason.to_string()));
                }
                Message::Binary(bytes) => {
                    self.client.receive(&bytes, self.now());
                    return None;
                }
                _ => {}
            }
        }
    }

    /// Waits for the next service message from the relay.
    pub fn await_service(&mut self) -> Value {
        self.play_until(G::Input::default(), |notice| match notice {
            Notice::Service(text) => Some(serde_json::from_str(&text).unwrap()),
            _ => None,
        })
    }

    /// Sends a service request, as a page's script does, and waits for the reply.
    pub fn ask(&mut self, mut request: Value) -> Value {
        request["id"] = 1.into();
        self.client.ask_service(request.to_string());
        self.flush();
        std::iter::repeat_with(|| self.await_service()).find(|message| message["type"] == "reply").unwrap()
    }

    /// Checks that a line of chat still makes the round trip, and that the client has had no desync.
    pub fn assert_alive(&mut self) {
        // A client that a test has left unread is behind, and is sent no chat until it has caught up.
        let mut next_try = 0.0;
        loop {
            if self.now() >= next_try {
                self.client.chat("still here");
                next_try = self.now() + 3000.0;
            }
            if self.step(&mut |_| G::Input::default()).iter().any(|notice| matches!(notice, Notice::Chat(_)))
            {
                break;
            }
        }
        assert_eq!(self.client.stats().desyncs, 0);
    }
}

/// Discards messages until the relay closes the socket, and returns the close frame's code and reason.
pub fn await_close(socket: &mut WebSocket<TcpStream>) -> (u16, String) {
    loop {
        if let Message::Close(frame) = socket.read().unwrap() {
            let frame = frame.unwrap();
            return (frame.code.into(), frame.reason.to_string());
        }
    }
}
