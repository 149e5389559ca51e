//! The HTTP routes, the handshake, and sockets that misbehave.

use serde_json::Value;
use std::io::Read;
use tokio_tungstenite::tungstenite::Message;
use warpback_core::driver::{JoinRequest, encode};
use warpback_harness::{Relay, await_close, json_of};

#[test]
fn the_site_is_served_with_types_cors_and_hashed_names() {
    let relay = Relay::start();
    assert_eq!(relay.get("/healthz").1, "ok\n");
    let wasm = format!("/{}", relay.json("/site.json")["games"][0]["wasm"].as_str().unwrap());
    for (path, wanted) in [
        ("/?game=sumo", "content-type: text/html"),
        ("/warpback.js", "content-type: text/javascript"),
        ("/warpback.js", "access-control-allow-origin: *"),
        ("/warpback.js", "cache-control: no-cache"),
        (&wasm, "content-type: application/wasm"),
        (&wasm, "immutable"),
        ("/../Cargo.toml", "404 Not Found"),
        ("/ws", "426 Upgrade Required"),
    ] {
        let (head, _) = relay.get(path);
        assert!(head.contains(wanted), "{path}: {head}");
    }
}

#[test]
fn snakes_wasm_has_vector_arithmetic() {
    let folder = tempfile::tempdir().unwrap();
    json_of(&["export", folder.path().to_str().unwrap()]);
    let site: Value =
        serde_json::from_slice(&std::fs::read(folder.path().join("site.json")).unwrap()).unwrap();
    let wasm = std::fs::read(folder.path().join(site["games"][1]["wasm"].as_str().unwrap())).unwrap();
    let (i32x4_add, i32x4_shr_s) = ([0xfd, 0xae, 0x01], [0xfd, 0xac, 0x01]);
    assert!([i32x4_add, i32x4_shr_s].iter().all(|opcode| wasm.windows(3).any(|bytes| bytes == opcode)));
}

#[test]
fn a_bad_hello_is_refused_with_a_reason() {
    let relay = Relay::start();
    let with_request = |head: &[u8]| [head, &encode(&JoinRequest::default())].concat();
    for (hello, code, cause) in [
        (&b"hello"[..], 4000, "not a greeting"),
        (b"WARP\x02\x04sumo\x01", 4000, "decoded"),
        (b"WARP\x7f\x04sumo\x01", 4001, "protocols"),
        (&with_request(b"WARP\x02\x04sumo\x7f"), 4001, "rules"),
        (&with_request(b"WARP\x02\x04judo\x01"), 4002, "game"),
    ] {
        let mut socket = relay.socket();
        socket.send(Message::binary(hello.to_vec())).unwrap();
        let found = await_close(&mut socket);
        assert!(found.0 == code && found.1.contains(cause), "{found:?}");
    }
}

#[test]
fn a_malformed_or_oversized_message_closes_that_socket_alone() {
    let relay = Relay::start();
    let mut bystander = relay.join(None);
    bystander.await_welcome();
    for (message, times, code, cause) in [
        (Message::binary(vec![0xff; 20]), 1, 4000, "decoded"),
        (Message::text("{}"), 1, 4000, "binary"),
        (Message::binary(vec![0; 2049]), 1, 1009, "2048 bytes"),
        (Message::binary(vec![0; 1 << 20]), 1, 1009, "2048 bytes"),
        (Message::Ping(Default::default()), 300, 4007, "pings"),
    ] {
        let mut offender = relay.join(None);
        offender.await_welcome();
        (0..times).for_each(|_| offender.socket.send(message.clone()).unwrap());
        let found = await_close(&mut offender.socket);
        assert!(found.0 == code && found.1.contains(cause), "{found:?}");
    }
    bystander.assert_alive();
}

#[test]
fn a_hidden_tab_is_kept_by_pings_alone() {
    let relay = Relay::start();
    let mut visitor = relay.join(None);
    visitor.await_welcome();
    visitor.client.set_hidden(true, 0.0);
    visitor.flush();
    while !visitor.socket.read().unwrap().is_ping() {}
    visitor.client.set_hidden(false, visitor.now());
    visitor.assert_alive();
}

#[test]
fn a_peer_that_answers_no_ping_is_closed() {
    let relay = Relay::start();
    let mut visitor = relay.join(None);
    visitor.await_welcome();
    // This reads from the TCP stream, because the WebSocket layer would answer the pings.
    let mut received = Vec::new();
    visitor.socket.get_mut().read_to_end(&mut received).unwrap();
    assert!(received.ends_with(b"nothing was heard for 30 seconds"));
}

#[test]
fn ctrl_c_closes_every_socket_and_exits_cleanly() {
    let mut relay = Relay::start();
    let (mut player, mut silent) = (relay.join(None), relay.socket());
    player.await_welcome();
    assert!(relay.interrupt().success());
    for socket in [&mut player.socket, &mut silent] {
        assert_eq!(await_close(socket), (1001, "the relay is stopping".into()));
    }
}
