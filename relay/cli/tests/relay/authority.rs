//! Secrets that a visitor cannot learn, and things that a visitor cannot do.

use crate::{rankings::ranked_names, worlds::enter_world};
use std::{
    collections::BTreeSet,
    io::{Read, Write},
};
use warpback_core::driver::{JoinRequest, Notice};
use warpback_games::{sumo::Sumo, voxel::Voxel};
use warpback_harness::{Relay, warpback};

#[test]
fn tokens_keys_and_codes_reach_no_log_route_or_other_page() {
    let mut relay = Relay::start_from(warpback(&["--listen", "127.0.0.1:0"]).env("RUST_LOG", "trace"));
    let castle = || JoinRequest { room: Some("castle".into()), ..JoinRequest::default() };
    let mut owner = relay.visit::<Voxel>(castle());
    let (mut token, mut key) = (None, None);
    while key.is_none() {
        for notice in owner.step(&mut |_| Default::default()) {
            match notice {
                Notice::Welcome { token: own, .. } => token = own,
                Notice::Access(access) => key = key.or(access.new_key),
                _ => {}
            }
        }
    }
    let mut other = relay.visit::<Voxel>(castle());
    relay.visit::<Voxel>(JoinRequest { token: token.clone(), key: key.clone(), ..castle() }).await_welcome();
    enter_world(&relay, "castle", key.as_deref());
    relay
        .visit::<Sumo>(JoinRequest {
            room: Some("k3x-9bq".into()),
            opens_private: true,
            ..JoinRequest::default()
        })
        .await_welcome();
    assert_eq!(relay.json("/api/rooms/k3x-9bq")["game"], "sumo");

    let mut seen: Vec<u8> = (0..30).flat_map(|_| other.socket.read().unwrap().into_data()).collect();
    for path in ["/metrics", "/healthz", "/api/rooms", "/api/rankings/sumo", "/site.json", "/"] {
        seen.extend(relay.get_with(path, "accept: */*").1);
    }
    relay.interrupt();
    let seen = String::from_utf8_lossy(&seen).into_owned() + &relay.log();
    assert!(seen.contains("room opened") && seen.contains("socket closed"));
    for secret in [token.unwrap(), key.unwrap(), "k3x-9bq".into()] {
        let in_hex: String = secret.bytes().map(|byte| format!("{byte:02x}")).collect();
        assert!(!seen.contains(&secret) && !seen.contains(&in_hex), "{secret}");
    }
}

#[test]
fn tokens_have_128_bits_that_differ_from_seat_to_seat_and_run_to_run() {
    let tokens = [Relay::start(), Relay::start()]
        .map(|relay| (0..8).map(|_| relay.join(None).await_welcome().1.unwrap()).collect::<Vec<_>>());
    let numbers: BTreeSet<_> =
        tokens.concat().iter().map(|token| u128::from_str_radix(token, 16).unwrap()).collect();
    let varying = numbers.iter().fold(0, |bits, number| bits | number ^ numbers.first().unwrap());
    assert!(numbers.len() == 16 && varying.count_ones() > 120);
}

#[test]
fn nothing_is_posted_and_no_file_is_read_outside_the_site() {
    let relay = Relay::start();
    for method in ["POST", "PUT", "PATCH", "DELETE"] {
        let (mut tcp, mut status, body) = (relay.tcp(), [0; 12], r#"{"name":"Eve","score":99}"#);
        write!(tcp, "{method} /api/rankings/sumo HTTP/1.1\r\ncontent-length: {}\r\n\r\n{body}", body.len())
            .unwrap();
        tcp.read_exact(&mut status).unwrap();
        assert_eq!(&status, b"HTTP/1.1 405");
    }
    assert!(ranked_names(&relay, "sumo").is_empty());
    let log = relay.folder.path().join("log").display().to_string();
    for path in [
        "/log",
        "/warpback-data/warpback.sqlite",
        "/assets/../log",
        "/assets/%2e%2e/log",
        "/..%2flog",
        "/assets/..\\log",
        &format!("/{log}"),
    ] {
        assert!(relay.get(path).0.starts_with("HTTP/1.1 404"), "{path}");
    }
}

#[test]
fn a_visitors_text_forges_no_line_of_the_log_and_no_metric() {
    let mut relay = Relay::start_from(warpback(&["--listen", "127.0.0.1:0"]).env("RUST_LOG", "debug"));
    let text = "x\"} 1\nforged\u{1b}[2J'; --";
    let mut visitor = relay.visit::<Voxel>(JoinRequest {
        name: text.into(),
        room: Some(text.into()),
        ..JoinRequest::default()
    });
    let (room, _) = visitor.await_welcome();
    assert!(room.contains("forged") && relay.json("/api/rooms")["rooms"][0]["room"] == room);
    assert!(!relay.get("/metrics").1.contains("forged"));
    relay.interrupt();
    let log = relay.log();
    assert!(log.contains(r#"room="x\"} 1"#) && !log.contains('\u{1b}'), "{log}");
    assert!(log.lines().all(|line| line.starts_with("20")), "{log}");
}
