//! The limits on addresses, connections, messages and open files. As in every test, the relay runs under a cap on its
//! memory.

use rlimit::{Resource, prlimit};
use std::{
    io::{Read, Write},
    net::TcpStream,
    process::Command,
    time::{Duration, Instant},
};
use tokio_tungstenite::tungstenite::Message;
use warpback_core::driver::{JoinRequest, LevelSpec};
use warpback_games::{bomber::Bomber, race::Race, sumo::Sumo};
use warpback_harness::{Relay, Usage, await_close, binary, eventually, overload};

/// The WebSocket close code for "try again later".
const BUSY: u16 = 1013;

fn in_room(room: &str) -> JoinRequest {
    JoinRequest { room: Some(room.into()), ..JoinRequest::default() }
}

/// Sends a raw HTTP request, and returns all that arrives until the relay closes the connection.
fn answer_to(mut tcp: TcpStream, request: &str) -> String {
    let mut answer = Vec::new();
    tcp.write_all(request.as_bytes()).unwrap();
    tcp.read_to_end(&mut answer).unwrap();
    String::from_utf8_lossy(&answer).into()
}

/// Checks that the relay closes a new WebSocket as busy. No hello is sent, because the socket may be closed already.
#[track_caller]
fn assert_busy(relay: &Relay, tcp: TcpStream, cause: &str) {
    let (code, reason) = await_close(&mut relay.socket_on(tcp));
    assert!(code == BUSY && reason.contains(cause), "{code} {reason}");
}

#[test]
fn a_school_on_one_address_gets_in_and_past_its_limit_only_others_do() {
    let relay = Relay::start();
    let mut pupils: Vec<_> =
        (0..256).map(|_| relay.visit_on::<Sumo>(relay.tcp_from(1), JoinRequest::default())).collect();
    for pupil in &mut pupils {
        pupil.await_welcome();
    }
    assert_busy(&relay, relay.tcp_from(1), "this address has all the clients");
    relay.visit_on::<Sumo>(relay.tcp_from(2), JoinRequest::default()).await_welcome();
    eventually(true, || relay.log().contains("max_clients_per_address"));
    pupils.pop();
    eventually(true, || relay.metric("clients{game=\"sumo\"}") == 255.0);
    relay.visit_on::<Sumo>(relay.tcp_from(1), JoinRequest::default()).await_welcome();
}

#[test]
fn the_relays_own_machine_is_held_only_by_the_limit_on_all_and_those_inside_play_on() {
    let relay = Relay::start_with(&["--max-clients-per-address", "1", "--max-clients", "70"]);
    let mut inside: Vec<_> = (0..70).map(|number| relay.join(Some(&format!("room {number}")))).collect();
    for visitor in &mut inside {
        visitor.await_welcome();
    }
    assert_busy(&relay, relay.tcp(), "the relay has all the clients");
    inside[0].assert_alive();
}

#[test]
fn one_address_opens_only_so_many_rooms_but_can_still_join_one() {
    let relay = Relay::start();
    let open = |number| relay.visit_on::<Bomber>(relay.tcp_from(1), in_room(&format!("room {number}")));
    let mut owners: Vec<_> = (0..200).map(open).collect();
    let answers: Vec<_> = owners.iter_mut().map(|owner| owner.socket.read().unwrap()).collect();
    let refused = |answer: &&Message| matches!(answer, Message::Close(Some(it)) if it.reason.contains("one room in 2 seconds"));
    assert!((100..=140).contains(&answers.iter().filter(refused).count()));
    open(0).await_welcome();
    relay.visit_on::<Bomber>(relay.tcp_from(2), in_room("another")).await_welcome();
}

#[test]
fn reconnecting_without_end_is_rate_limited() {
    let relay = Relay::start();
    let reasons = (0..3000).map(|_| {
        let mut socket = relay.socket_on(relay.tcp_from(1));
        socket.send(Message::binary(&b"?"[..])).unwrap();
        await_close(&mut socket).1
    });
    assert!(reasons.take_while(|reason| !reason.contains("joins more than 10 times")).count() >= 600);
    assert!(relay.metric("drops_total{reason=\"Busy\"}") >= 1.0);
}

#[test]
fn past_its_connections_an_address_is_told_so_at_once() {
    let relay = Relay::start_with(&["--max-clients-per-address", "5"]);
    let _idle: Vec<_> = (0..20).map(|_| relay.tcp_from(1)).collect();
    let request = "GET /healthz HTTP/1.1\r\nconnection: close\r\n\r\n";
    let answer = answer_to(relay.tcp_from(1), request);
    assert!(
        answer.starts_with("HTTP/1.1 503") && answer.contains("this address has all the connections"),
        "{answer}"
    );
    assert!(answer_to(relay.tcp_from(2), request).ends_with("ok\n"));
}

#[test]
fn a_connection_that_never_finishes_is_closed_and_so_is_one_that_never_reads() {
    let relay = Relay::start();
    let (idle, started) = (relay.metric("tasks"), Instant::now());
    let wasm = relay.json("/site.json")["games"][0]["wasm"].as_str().unwrap().to_owned();
    let mut never_reads = relay.tcp();
    never_reads.write_all(format!("GET /{wasm} HTTP/1.1\r\n\r\n").repeat(200).as_bytes()).unwrap();
    let unfinished = [
        "",
        "GET / HTTP/1.1\r\nhost: a",
        "POST / HTTP/1.1\r\ncontent-length: 9\r\n\r\n",
        "GET /healthz HTTP/1.1\r\n\r\nGET",
    ];
    let connections = unfinished.map(|request| {
        let mut tcp = relay.tcp();
        tcp.write_all(request.as_bytes()).map(|()| tcp).unwrap()
    });
    let mut never_says_hello = relay.socket();
    for tcp in connections {
        tcp.set_read_timeout(Some(Duration::from_secs(20).saturating_sub(started.elapsed()))).unwrap();
        answer_to(tcp, "");
    }
    assert_eq!(await_close(&mut never_says_hello).1, "no greeting came");
    eventually(true, || relay.metric("tasks") <= idle);
}

#[test]
fn long_headers_a_large_level_and_endless_fragments_are_refused() {
    let relay = Relay::start();
    let (mut tcp, mut status) = (relay.tcp(), [0; 12]);
    write!(tcp, "GET / HTTP/1.1\r\ncookie: {}", "a".repeat(32 * 1024 - 24)).unwrap();
    tcp.read_exact(&mut status).unwrap();
    assert_eq!(&status, b"HTTP/1.1 431");

    // The kit's client asks for a level of this size by its name, and the relay lists none of that name.
    let level = Some(LevelSpec { source: vec![1; 40 * 1024], ..Default::default() });
    assert_eq!(
        await_close(&mut relay.visit::<Race>(JoinRequest { level, ..in_room("large") }).socket).0,
        4011
    );
    let mut socket = relay.socket();
    socket.send(Message::binary(vec![1; 40 * 1024])).unwrap();
    assert_eq!(await_close(&mut socket).0, 1009);

    let mut visitor = relay.join(None);
    visitor.await_welcome();
    visitor.socket.get_mut().write_all(&overload::empty_fragments(10_000)).unwrap();
    assert_eq!(await_close(&mut visitor.socket).0, 1009);
}

#[test]
fn a_flood_of_messages_is_closed_and_snapshots_are_rate_limited() {
    let relay = Relay::start();
    let mut visitor = relay.join(None);
    visitor.await_welcome();
    let first = visitor.client.state().unwrap().confirmed.tick;
    while visitor.client.state().unwrap().confirmed.tick < first + 120 {
        (0..5).for_each(|_| visitor.socket.send(overload::resync()).unwrap());
        visitor.step(&mut |_| Default::default());
    }
    let seconds = (visitor.client.state().unwrap().confirmed.tick - first).div_ceil(60);
    assert!((3..=3 + 2 * seconds).contains(&visitor.client.stats().snapshots));
    (0..2000).for_each(|_| visitor.socket.write(overload::resync()).unwrap());
    visitor.socket.flush().unwrap();
    assert_eq!(await_close(&mut visitor.socket), (4007, "more than 300 messages a second".into()));
}

#[test]
fn a_flood_of_pings_is_closed() {
    let relay = Relay::start();
    let mut visitor = relay.join(None);
    visitor.await_welcome();
    (0..250).for_each(|_| visitor.socket.write(Message::Ping(Default::default())).unwrap());
    visitor.socket.flush().unwrap();
    assert_eq!(await_close(&mut visitor.socket), (4007, "more than 10 pings a second".into()));
}

#[test]
fn a_log_that_nobody_reads_holds_up_nothing() {
    let binary = binary();
    let start = format!("mkfifo unread; exec '{binary}' --listen 127.0.0.1:0 2<>unread");
    let relay = Relay::start_from(Command::new("sh").args(["-c", &start]).env("RUST_LOG", "debug"));
    // These joins log far more lines than the pipe and the log's queue can hold.
    for crowd in 0..10 {
        let visitors: Vec<_> =
            (0..100).map(|number| relay.join(Some(&format!("{crowd} {number}")))).collect();
        visitors.into_iter().for_each(|mut visitor| drop(visitor.await_welcome()));
    }
    let mut visitor = relay.join(None);
    visitor.await_welcome();
    visitor.assert_alive();
}

#[test]
fn with_few_files_the_relay_takes_fewer_clients_and_says_so() {
    let start = format!("ulimit -n 130; exec '{}' --listen 127.0.0.1:0", binary());
    let relay = Relay::start_from(Command::new("sh").args(["-c", &start]));
    eventually(true, || relay.log().contains("130 open files, so the relay takes only 40 clients"));
    let mut inside: Vec<_> = (0..40).map(|_| relay.join(None)).collect();
    for visitor in &mut inside {
        visitor.await_welcome();
    }
    assert_busy(&relay, relay.tcp(), "the relay has all the clients");
    let _idle: Vec<_> = (0..12).map(|_| relay.tcp()).collect();
    assert!(answer_to(relay.tcp(), "GET / HTTP/1.1\r\n\r\n").contains("the relay has all the connections"));
    inside[0].assert_alive();
}

#[test]
fn running_out_of_files_neither_ends_nor_spins_the_relay() {
    let relay = Relay::start();
    let (mut inside, id, mut usual) = (relay.join(None), relay.process.id() as i32, (0, 0));
    inside.await_welcome();
    prlimit(id, Resource::NOFILE, None, Some((&mut usual.0, &mut usual.1))).unwrap();
    prlimit(id, Resource::NOFILE, Some((4, usual.1)), None).unwrap();
    let (waiting, before) = (relay.tcp(), Usage::of(&relay).cpu_seconds);
    for _ in 0..40 {
        inside.step(&mut |_| Default::default());
    }
    // A relay that retried in a tight loop would have used all of the two seconds that those 40 batches take.
    assert!(Usage::of(&relay).cpu_seconds - before < 0.4);
    assert_eq!(relay.log().matches("cannot accept").count(), 1);
    prlimit(id, Resource::NOFILE, Some(usual), None).unwrap();
    assert!(answer_to(waiting, "GET /healthz HTTP/1.1\r\nconnection: close\r\n\r\n").contains("200 OK"));
    // SQLite could not open its journal either, and saving goes on at its next try.
    eventually("ok\n".to_owned(), || relay.get("/healthz").1);
}

#[test]
fn an_honest_client_plays_on_in_an_overloaded_room() {
    let relay = Relay::start();
    let mut honest = relay.join(Some(overload::ROOM));
    honest.await_welcome();
    let (usage, floods) = overload::during(&relay, || {
        let usage = Usage::of(&relay);
        for _ in 0..60 {
            honest.step(&mut |_| Default::default());
        }
        honest.assert_alive();
        usage
    });
    assert!(usage.files > 1000, "{} files", usage.files);
    assert!(floods > 10 && relay.metric("drops_total{reason=\"Flooding\"}") > 0.0, "{floods}");
    assert!(Usage::of(&relay).peak_mib < 200.0);
}
