//! A relay process, and visitors on real sockets.

pub use serde_json::Value;
pub use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{SocketAddr, TcpStream},
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};
pub use tokio_tungstenite::tungstenite::{self, Message, WebSocket};
pub use warpback_core::{
    Game,
    driver::{Client, JoinRequest, Notice},
};
pub use warpback_games::sumo::Sumo;

/// Only ends a test that would otherwise hang.
pub const PATIENCE: Duration = Duration::from_secs(40);

/// A relay that takes more is ended by the system.
const MAX_MEMORY: u64 = 512 << 20;

pub fn warpback(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_warpback"));
    command.args(arguments);
    command
}

pub fn send_signal(process: &Child, name: &str) {
    let kill = format!("kill -{name} {}", process.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

pub struct Relay {
    pub process: Child,
    pub address: String,
    pub folder: tempfile::TempDir,
}

impl Relay {
    pub fn start() -> Self {
        Self::start_with(&[])
    }

    pub fn start_with(arguments: &[&str]) -> Self {
        Self::start_from(warpback(&["--listen", "127.0.0.1:0"]).args(arguments))
    }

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

    pub fn tcp(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    /// From another address of this machine, which the relay takes for a stranger's.
    pub fn tcp_from(&self, number: u8) -> TcpStream {
        let socket = socket2::Socket::new(socket2::Domain::IPV4, socket2::Type::STREAM, None).unwrap();
        socket.bind(&SocketAddr::from(([127, 0, 1, number], 0)).into()).unwrap();
        socket.connect(&self.address.parse::<SocketAddr>().unwrap().into()).unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        socket.into()
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.folder.path().join("log")).unwrap()
    }

    pub fn metric(&self, name: &str) -> f64 {
        let text = self.get("/metrics").1;
        let value = text.lines().find_map(|line| line.strip_prefix(&format!("warpback_{name} ")));
        value.map_or(f64::NAN, |value| value.parse().unwrap())
    }

    /// The head and the body.
    pub fn get(&self, path: &str) -> (String, String) {
        let (head, body) = self.get_with(path, "accept: */*");
        (head, String::from_utf8_lossy(&body).into())
    }

    pub fn get_with(&self, path: &str, header: &str) -> (String, Vec<u8>) {
        let (mut stream, mut response) = (self.tcp(), Vec::new());
        write!(stream, "GET {path} HTTP/1.1\r\nhost: relay\r\n{header}\r\nconnection: close\r\n\r\n")
            .unwrap();
        stream.read_to_end(&mut response).unwrap();
        let end = response.windows(4).position(|bytes| bytes == b"\r\n\r\n").unwrap();
        (String::from_utf8_lossy(&response[..end]).into(), response.split_off(end + 4))
    }

    pub fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.get(path).1).unwrap()
    }

    pub fn socket(&self) -> WebSocket<TcpStream> {
        self.socket_on(self.tcp())
    }

    pub fn socket_on(&self, tcp: TcpStream) -> WebSocket<TcpStream> {
        let config = tungstenite::protocol::WebSocketConfig::default().read_buffer_size(4096);
        tungstenite::client::client_with_config(format!("ws://{}/ws", self.address), tcp, Some(config))
            .unwrap()
            .0
    }

    pub fn visit<G: Game>(&self, request: JoinRequest) -> Visitor<G> {
        self.visit_on(self.tcp(), request)
    }

    pub fn visit_on<G: Game>(&self, tcp: TcpStream, request: JoinRequest) -> Visitor<G> {
        let mut visitor =
            Visitor { socket: self.socket_on(tcp), client: Client::new(request), started: Instant::now() };
        visitor.client.connect(0.0);
        visitor.flush();
        visitor
    }

    pub fn join(&self, room: Option<&str>) -> Visitor<Sumo> {
        self.visit(JoinRequest { room: room.map(Into::into), ..JoinRequest::default() })
    }

    /// Stops it as Ctrl-C does.
    pub fn interrupt(&mut self) -> std::process::ExitStatus {
        self.signal("INT")
    }

    pub fn signal(&mut self, name: &str) -> std::process::ExitStatus {
        send_signal(&self.process, name);
        self.process.wait().unwrap()
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

pub struct Visitor<G: Game> {
    pub socket: WebSocket<TcpStream>,
    pub client: Client<G>,
    started: Instant,
}

impl<G: Game> Visitor<G> {
    pub fn flush(&mut self) {
        for message in self.client.take_outgoing() {
            self.socket.send(Message::binary(message)).unwrap();
        }
    }

    /// Reads one message and plays one frame.
    pub fn turn(&mut self, hands: &mut dyn FnMut(&G) -> G::Input) -> Vec<Notice<G>> {
        assert!(self.started.elapsed() < 3 * PATIENCE, "what the test waits for never came");
        let message = self.socket.read().unwrap();
        assert!(!message.is_close(), "{message:?}");
        if let Message::Binary(bytes) = message {
            self.client.receive(&bytes, self.now());
        }
        self.frame(hands);
        self.client.take_notices()
    }

    pub fn frame(&mut self, hands: &mut dyn FnMut(&G) -> G::Input) {
        self.client.frame(self.now(), &mut |game, _| hands(game));
        self.flush();
    }

    pub fn now(&self) -> f64 {
        self.started.elapsed().as_secs_f64() * 1000.0
    }

    /// Plays with `input` held until `pick` finds its notice.
    pub fn until<T>(&mut self, input: G::Input, mut pick: impl FnMut(Notice<G>) -> Option<T>) -> T {
        loop {
            if let Some(found) = self.turn(&mut |_| input).into_iter().find_map(&mut pick) {
                return found;
            }
        }
    }

    /// The room's name and the token.
    pub fn welcome(&mut self) -> (String, Option<String>) {
        self.until(G::Input::default(), |notice| match notice {
            Notice::Welcome { room, token, .. } => Some((room, token)),
            _ => None,
        })
    }

    pub fn assert_alive(&mut self) {
        self.client.chat("still here");
        self.until(G::Input::default(), |notice| matches!(notice, Notice::Chat(_)).then_some(()));
        assert_eq!(self.client.stats().desyncs, 0);
    }
}

/// Reads to the close, and returns its code and reason.
pub fn closed(socket: &mut WebSocket<TcpStream>) -> (u16, String) {
    loop {
        if let Message::Close(frame) = socket.read().unwrap() {
            let frame = frame.unwrap();
            return (frame.code.into(), frame.reason.to_string());
        }
    }
}

/// Asks until the relay, which lists rooms a moment after they change, gives the answer.
#[track_caller]
pub fn eventually<T: PartialEq + std::fmt::Debug>(wanted: T, ask: impl Fn() -> T) {
    let asked = Instant::now();
    while ask() != wanted && asked.elapsed() < PATIENCE {
        std::thread::sleep(Duration::from_millis(50));
    }
    assert_eq!(ask(), wanted);
}

/// The value of the header `name` in a response's head, or nothing.
pub fn header<'a>(head: &'a str, name: &str) -> &'a str {
    head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": ")).unwrap_or_default()
}
