//! A relay process, and the ways to reach it: TCP, HTTP, a bare WebSocket and a game client.

use crate::{TIMEOUT, Visitor, send_signal, warpback};
use serde_json::Value;
use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{SocketAddr, TcpStream},
    process::{Child, Command, ExitStatus, Stdio},
};
use tokio_tungstenite::tungstenite::{
    self, WebSocket, client::IntoClientRequest, handshake::client::Request,
};
use warpback_core::{Game, driver::JoinRequest};
use warpback_games::sumo::Sumo;

/// The limit on a relay's memory in bytes, so that a test of unbounded growth ends the relay and not the machine.
#[cfg(target_os = "linux")]
const MAX_MEMORY: u64 = 512 << 20;

/// A running relay, which is killed when this is dropped.
pub struct Relay {
    /// The relay's process.
    pub process: Child,
    /// The host and port on which it listens.
    pub address: String,
    /// Its working directory, which holds its log and, by default, its data.
    pub folder: tempfile::TempDir,
}

impl Relay {
    /// Starts a relay with the default settings on a free port.
    pub fn start() -> Self {
        Self::start_with(&[])
    }

    /// Starts a relay with these further arguments on a free port.
    pub fn start_with(arguments: &[&str]) -> Self {
        Self::start_from(warpback(&["--listen", "127.0.0.1:0"]).args(arguments))
    }

    /// Runs a command that starts a relay, in a new temporary folder, and waits until the relay prints its address.
    pub fn start_from(command: &mut Command) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let log = std::fs::File::create(folder.path().join("log")).unwrap();
        let mut process = command.current_dir(&folder).stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        #[cfg(target_os = "linux")]
        rlimit::prlimit(process.id() as i32, rlimit::Resource::DATA, Some((MAX_MEMORY, MAX_MEMORY)), None)
            .unwrap();
        rlimit::increase_nofile_limit(u64::MAX).unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let address = line.split('/').nth(2).unwrap().to_owned();
        Self { process, address, folder }
    }

    /// Opens a TCP connection from 127.0.0.1, which the relay's limits on each address exempt.
    pub fn tcp(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(TIMEOUT)).unwrap();
        stream
    }

    /// Opens a TCP connection from 127.0.1.`number`, which the relay limits as it does a remote address.
    pub fn tcp_from(&self, number: u8) -> TcpStream {
        let socket = socket2::Socket::new(socket2::Domain::IPV4, socket2::Type::STREAM, None).unwrap();
        socket.bind(&SocketAddr::from(([127, 0, 1, number], 0)).into()).unwrap();
        socket.connect(&self.address.parse::<SocketAddr>().unwrap().into()).unwrap();
        socket.set_read_timeout(Some(TIMEOUT)).unwrap();
        socket.into()
    }

    /// Returns all that the relay has logged so far.
    pub fn log(&self) -> String {
        std::fs::read_to_string(self.folder.path().join("log")).unwrap()
    }

    /// Returns a value from `/metrics`, or NaN if it is missing. `name` has its labels, but not the prefix `warpback_`.
    pub fn metric(&self, name: &str) -> f64 {
        let text = self.get("/metrics").1;
        let value = text.lines().find_map(|line| line.strip_prefix(&format!("warpback_{name} ")));
        value.map_or(f64::NAN, |value| value.parse().unwrap())
    }

    /// Makes an HTTP request, and returns the response's head (its status line and headers) and its body as text.
    pub fn get(&self, path: &str) -> (String, String) {
        let (head, body) = self.get_with(path, "accept: */*");
        (head, String::from_utf8_lossy(&body).into())
    }

    /// Makes an HTTP request with one further header line, and returns the response's head and its body as bytes.
    pub fn get_with(&self, path: &str, header: &str) -> (String, Vec<u8>) {
        let mut stream = self.tcp();
        write!(stream, "GET {path} HTTP/1.1\r\nhost: relay\r\n{header}\r\nconnection: close\r\n\r\n")
            .unwrap();
        let mut response = Vec::new();
        stream.read_to_end(&mut response).unwrap();
        let end = response.windows(4).position(|bytes| bytes == b"\r\n\r\n").unwrap();
        (String::from_utf8_lossy(&response[..end]).into(), response.split_off(end + 4))
    }

    /// Makes an HTTP request, and parses the response's body.
    pub fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.get(path).1).unwrap()
    }

    /// Opens a WebSocket, and sends no hello.
    pub fn socket(&self) -> WebSocket<TcpStream> {
        self.socket_on(self.tcp())
    }

    /// Upgrades `tcp` to a WebSocket, and sends no hello.
    pub fn socket_on(&self, tcp: TcpStream) -> WebSocket<TcpStream> {
        self.upgrade(tcp, self.upgrade_request())
    }

    /// Connects a client as a proxy on the relay's own machine would, for a visitor at this address.
    pub fn visit_through_proxy<G: Game>(&self, address: &str, request: JoinRequest) -> Visitor<G> {
        let mut upgrade = self.upgrade_request();
        upgrade.headers_mut().insert("x-forwarded-for", address.parse().unwrap());
        Visitor::connect(self.upgrade(self.tcp(), upgrade), request)
    }

    fn upgrade_request(&self) -> Request {
        format!("ws://{}/ws", self.address).into_client_request().unwrap()
    }

    fn upgrade(&self, tcp: TcpStream, request: Request) -> WebSocket<TcpStream> {
        let config = tungstenite::protocol::WebSocketConfig::default().read_buffer_size(4096);
        let (socket, _) = tungstenite::client::client_with_config(request, tcp, Some(config)).unwrap();
        socket
    }

    /// Connects a client of the game `G`, which sends `request`. It does not wait for the answer.
    pub fn visit<G: Game>(&self, request: JoinRequest) -> Visitor<G> {
        self.visit_on(self.tcp(), request)
    }

    /// Does the same as [`Self::visit`], over `tcp`.
    pub fn visit_on<G: Game>(&self, tcp: TcpStream, request: JoinRequest) -> Visitor<G> {
        Visitor::connect(self.socket_on(tcp), request)
    }

    /// Connects a sumo player, who asks for the named room or else for a quick match.
    pub fn join(&self, room: Option<&str>) -> Visitor<Sumo> {
        self.visit(JoinRequest { room: room.map(Into::into), ..JoinRequest::default() })
    }

    /// Stops the relay as Ctrl-C does, and waits for it to exit.
    pub fn interrupt(&mut self) -> ExitStatus {
        self.stop_with("INT")
    }

    /// Sends the relay the signal with this name, and waits for it to exit.
    pub fn stop_with(&mut self, signal: &str) -> ExitStatus {
        send_signal(&self.process, signal);
        self.process.wait().unwrap()
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

/// Returns the value of the header `name` in a response's head, or an empty string if it is missing.
pub fn header<'a>(head: &'a str, name: &str) -> &'a str {
    head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": ")).unwrap_or_default()
}
