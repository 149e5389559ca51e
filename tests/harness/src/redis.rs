//! A real Redis on loopback, which stores nothing. `REDIS_SERVER` may name another program, such as Valkey's.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    path::Path,
    process::{Child, Command, Stdio},
};

/// A Redis process, which is killed when this is dropped.
pub struct RedisServer {
    /// The server's process, for tests that send it signals.
    pub process: Child,
    /// The port on which it listens.
    pub port: u16,
    arguments: Vec<String>,
    folder: tempfile::TempDir,
}

/// Finds a port that nothing listens on. It is below the range from which the system picks, so it stays free while a
/// test restarts its server.
pub fn free_port() -> u16 {
    use std::sync::atomic::{AtomicU32, Ordering};
    static TAKEN: AtomicU32 = AtomicU32::new(0);
    let next =
        || 10_000 + ((std::process::id() * 200 + TAKEN.fetch_add(1, Ordering::Relaxed)) % 20_000) as u16;
    std::iter::repeat_with(next).find(|port| TcpListener::bind(("127.0.0.1", *port)).is_ok()).unwrap()
}

impl RedisServer {
    /// Starts a server with these further arguments, and waits until it accepts connections.
    pub fn start(arguments: &[&str]) -> Self {
        let (port, folder) = (free_port(), tempfile::tempdir().unwrap());
        let arguments: Vec<_> = arguments.iter().map(|word| word.to_string()).collect();
        Self { process: launch(port, &arguments, folder.path()), port, arguments, folder }
    }

    /// The address to give a relay as `--redis`.
    pub fn url(&self) -> String {
        format!("redis://127.0.0.1:{}", self.port)
    }

    /// Sends one command, and returns the answer as it is on the wire.
    pub fn ask(&self, words: &[&str]) -> String {
        let (mut stream, mut answer) = (TcpStream::connect(("127.0.0.1", self.port)).unwrap(), String::new());
        let command: String = words.iter().map(|word| format!("${}\r\n{word}\r\n", word.len())).collect();
        write!(stream, "*{}\r\n{command}QUIT\r\n", words.len()).unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer
    }

    /// Kills the server, and waits for it to end.
    pub fn stop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }

    /// Restarts the server on the same port, with no data.
    pub fn start_again(&mut self) {
        self.stop();
        self.process = launch(self.port, &self.arguments, self.folder.path());
    }
}

impl Drop for RedisServer {
    fn drop(&mut self) {
        self.stop();
    }
}

fn launch(port: u16, arguments: &[String], folder: &Path) -> Child {
    let roots = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    let unpacked =
        roots.map(|root| root.join("target/servers/usr/bin/redis-server")).find(|path| path.exists());
    let program =
        std::env::var_os("REDIS_SERVER").or(unpacked.map(Into::into)).unwrap_or("redis-server".into());
    let mut process = Command::new(program)
        .args(["--bind", "127.0.0.1", "--save", "", "--port", &port.to_string()])
        .args(arguments)
        .current_dir(folder)
        .stdout(Stdio::piped())
        .spawn()
        .expect("redis-server is not on PATH: install it, or run tests/run");
    let mut lines = BufReader::new(process.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.contains("Ready to accept")), "Redis did not start on port {port}");
    process
}
