//! What RFC 6455 and RFC 9110 ask of the relay's answers to requests and frames that no browser sends.

use std::io::{Read, Write};
use tokio_tungstenite::tungstenite::Message;
use warpback_harness::{Relay, await_close, exchange, header, status};

#[test]
fn only_a_whole_websocket_handshake_is_upgraded() {
    let relay = Relay::start();
    let good = "GET /ws HTTP/1.1\r\nhost: relay\r\nconnection: keep-alive, Upgrade\r\nupgrade: WebSocket\r\n\
                sec-websocket-version: 13\r\nsec-websocket-key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n";
    for (part, replacement, wanted) in [
        ("", "", 101),
        ("version: 13", "version: 8", 426),
        ("upgrade: WebSocket", "upgrade: h2c", 426),
        (", Upgrade", "", 426),
        ("HTTP/1.1", "HTTP/1.0", 426),
        ("GET", "HEAD", 426),
        ("dGhlIHNhbXBsZSBub25jZQ==", "c2hvcnQ=", 400),
        ("dGhl", "!!!!", 400),
    ] {
        let (mut tcp, mut answer) = (relay.tcp(), [0; 1024]);
        tcp.write_all(good.replacen(part, replacement, 1).as_bytes()).unwrap();
        let length = tcp.read(&mut answer).unwrap();
        let head = String::from_utf8_lossy(&answer[..length]);
        assert_eq!(status(&head), wanted, "{replacement}");
        assert!(wanted != 426 || header(&head, "sec-websocket-version") == "13");
    }
}

#[test]
fn a_broken_frame_gets_the_standards_close_code_before_the_hello_and_after_it() {
    let relay = Relay::start();
    let masked =
        |first: u8, payload: &[u8]| [&[first, 0x80 | payload.len() as u8, 0, 0, 0, 0], payload].concat();
    for (what, frame, wanted) in [
        ("a reserved bit", masked(0xc2, b"x"), 1002),
        ("a reserved opcode", masked(0x83, b""), 1002),
        ("no mask", vec![0x82, 1, 0], 1002),
        ("a fragmented ping", masked(0x09, b""), 1002),
        ("a long ping", [&[0x89, 0xfe, 0, 126, 0, 0, 0, 0][..], &[0; 126]].concat(), 1002),
        ("a continuation of nothing", masked(0x80, b"x"), 1002),
        ("half a close code", masked(0x88, &[3]), 1002),
        ("a reserved close code", masked(0x88, &1005_u16.to_be_bytes()), 1002),
        ("text that is not UTF-8", masked(0x81, &[0xff]), 1007),
    ] {
        let mut player = relay.join(None);
        player.await_welcome();
        for socket in [&mut relay.socket(), &mut player.socket] {
            socket.get_mut().write_all(&frame).unwrap();
            assert_eq!(await_close(socket).0, wanted, "{what}");
        }
    }
}

#[test]
fn a_ping_before_the_hello_is_answered() {
    let relay = Relay::start();
    let mut socket = relay.socket();
    for payload in ["one", "two"] {
        socket.send(Message::Ping(payload.into())).unwrap();
        assert_eq!(socket.read().unwrap(), Message::Pong(payload.into()));
    }
}

#[test]
fn headers_over_the_limit_are_refused_even_if_they_arrive_at_once() {
    let relay = Relay::start();
    let with_cookie = |bytes| {
        status(&exchange(relay.tcp(), "GET /healthz", &format!("cookie: {}", "a".repeat(bytes)), "").0)
    };
    assert_eq!([30_000, 40_000].map(with_cookie), [200, 431]);
}

#[test]
fn an_etag_matches_with_or_without_its_weak_mark() {
    let relay = Relay::start();
    let (head, _) = relay.get("/site.json");
    let tag = header(&head, "etag");
    let statuses = [tag, &tag[2..], &format!("\"x\", {}", &tag[2..]), "*", "\"x\""]
        .map(|tags| status(&relay.get_with("/site.json", &format!("if-none-match: {tags}")).0));
    assert_eq!(statuses, [304, 304, 304, 304, 200]);
}
