//! Calls a relay's admin API.

use crate::Relay;
use serde_json::Value;
use std::{
    io::{Read, Write},
    net::TcpStream,
};

/// The token that [`Relay::admin`] shows. Give it to a relay with `--admin-token`.
pub const ADMIN_TOKEN: &str = "a token for the tests";

impl Relay {
    /// Starts a relay that has [`ADMIN_TOKEN`], with these further arguments.
    pub fn start_with_admin(arguments: &[&str]) -> Self {
        Self::start_with(&[&["--admin-token", ADMIN_TOKEN], arguments].concat())
    }

    /// Makes a request such as `POST bans`, which must succeed, and returns the answer. A null `body` is none.
    #[track_caller]
    pub fn admin(&self, request: &str, body: Value) -> Value {
        let (status, answer) = self.try_admin(request, body);
        assert_eq!(status, 200, "{request}: {answer}");
        answer
    }

    /// Does the same for a request that may fail, and returns its status too.
    pub fn try_admin(&self, request: &str, body: Value) -> (u16, Value) {
        let body = if body.is_null() { String::new() } else { body.to_string() };
        let line = request.replacen(' ', " /api/admin/", 1);
        let (head, answer) =
            exchange(self.tcp(), &line, &format!("authorization: Bearer {ADMIN_TOKEN}"), &body);
        (status(&head), serde_json::from_str(&answer).unwrap())
    }
}

/// Makes one HTTP request, such as `GET /healthz`, with these header lines. Returns the response's head and its body.
pub fn exchange(mut tcp: TcpStream, request: &str, headers: &str, body: &str) -> (String, String) {
    let length = body.len();
    let text = format!(
        "{request} HTTP/1.1\r\nhost: relay\r\n{headers}\r\ncontent-length: {length}\r\nconnection: close\r\n\r\n{body}"
    );
    tcp.write_all(text.as_bytes()).unwrap();
    let mut response = Vec::new();
    // A relay that answers without reading the whole request may reset the connection after that.
    tcp.read_to_end(&mut response).ok();
    let response = String::from_utf8_lossy(&response);
    let (head, body) = response.split_once("\r\n\r\n").unwrap();
    (head.into(), body.into())
}

/// Returns the status code in a response's head.
pub fn status(head: &str) -> u16 {
    head.split(' ').nth(1).unwrap().parse().unwrap()
}
