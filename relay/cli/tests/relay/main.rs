//! The real binary, over real sockets on loopback.

mod commands;
mod courses;
mod load;
mod rankings;
mod rooms;
mod sockets;
mod worlds;

use serde_json::Value;
use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};
use warpback_core::{
    Game,
    driver::{Client, Notice, Request},
};
use warpback_games::sumo::Sumo;

/// Only ends a test that would otherwise hang.
const PATIENCE: Duration = Duration::from_secs(40);

fn warpback(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_warpback"));
    command.args(arguments);
    command
}

struct Relay {
    process: Child,
    address: String,
    _folder: tempfile::TempDir,
}

impl Relay {
    fn start() -> Self {
        Self::start_with(&[])
    }

    fn start_with(arguments: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut command = warpback(&["--listen", "127.0.0.1:0"]);
        command.args(arguments).current_dir(&folder).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command.spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let address = line.split('/').nth(2).unwrap().to_owned();
        Self { process, address, _folder: folder }
    }

    fn tcp(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    /// The head and the body.
    fn get(&self, path: &str) -> (String, String) {
        let (mut stream, mut response) = (self.tcp(), Vec::new());
        write!(stream, "GET {path} HTTP/1.1\r\nhost: relay\r\nconnection: close\r\n\r\n").unwrap();
        stream.read_to_end(&mut response).unwrap();
        let response = String::from_utf8_lossy(&response);
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        (head.to_owned(), body.to_owned())
    }

    fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.get(path).1).unwrap()
    }

    fn socket(&self) -> WebSocket<TcpStream> {
        tungstenite::client(format!("ws://{}/ws", self.address), self.tcp()).unwrap().0
    }

    fn visit<G: Game>(&self, request: Request) -> Visitor<G> {
        let mut visitor =
            Visitor { socket: self.socket(), client: Client::new(request), started: Instant::now() };
        visitor.client.connect(0.0);
        visitor.flush();
        visitor
    }

    fn join(&self, room: Option<&str>) -> Visitor<Sumo> {
        self.visit(Request { room: room.map(Into::into), ..Request::default() })
    }

    /// Stops it as Ctrl-C does.
    fn interrupt(&mut self) -> std::process::ExitStatus {
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -INT {}", self.process.id())])
                .status()
                .unwrap()
                .success()
        );
        self.process.wait().unwrap()
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

struct Visitor<G: Game> {
    socket: WebSocket<TcpStream>,
    client: Client<G>,
    started: Instant,
}

impl<G: Game> Visitor<G> {
    fn flush(&mut self) {
        for message in self.client.take_outgoing() {
            self.socket.send(Message::binary(message)).unwrap();
        }
    }

    /// Reads one message and plays one frame.
    fn turn(&mut self, hands: &mut dyn FnMut(&G) -> G::Input) -> Vec<Notice<G>> {
        assert!(self.started.elapsed() < 3 * PATIENCE, "what the test waits for never came");
        let message = self.socket.read().unwrap();
        assert!(!message.is_close(), "{message:?}");
        let now = self.started.elapsed().as_secs_f64() * 1000.0;
        if let Message::Binary(bytes) = message {
            self.client.receive(&bytes, now);
        }
        self.client.frame(now, &mut |game, _| hands(game));
        self.flush();
        self.client.take_notices()
    }

    /// Plays with `input` held until `pick` finds its notice.
    fn until<T>(&mut self, input: G::Input, mut pick: impl FnMut(Notice<G>) -> Option<T>) -> T {
        loop {
            if let Some(found) = self.turn(&mut |_| input).into_iter().find_map(&mut pick) {
                return found;
            }
        }
    }

    /// The room's name and the token.
    fn welcome(&mut self) -> (String, Option<String>) {
        self.until(G::Input::default(), |notice| match notice {
            Notice::Welcome { room, token, .. } => Some((room, token)),
            _ => None,
        })
    }

    fn assert_alive(&mut self) {
        self.client.chat("still here");
        self.until(G::Input::default(), |notice| matches!(notice, Notice::Chat { .. }).then_some(()));
        assert_eq!(self.client.tally().desyncs, 0);
    }
}

/// Reads to the close, and returns its code and reason.
fn closed(socket: &mut WebSocket<TcpStream>) -> (u16, String) {
    loop {
        if let Message::Close(frame) = socket.read().unwrap() {
            let frame = frame.unwrap();
            return (frame.code.into(), frame.reason.to_string());
        }
    }
}

/// Asks until the relay, which lists rooms a moment after they change, gives the answer.
fn eventually<T: PartialEq + std::fmt::Debug>(wanted: T, ask: impl Fn() -> T) {
    let asked = Instant::now();
    while ask() != wanted && asked.elapsed() < PATIENCE {
        std::thread::sleep(Duration::from_millis(50));
    }
    assert_eq!(ask(), wanted);
}
