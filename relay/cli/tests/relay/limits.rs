//! The limits on addresses, connections and files. As in every test, the relay runs under a cap on its memory.

use super::*;
use rlimit::{Resource, prlimit};
use warpback_games::{bomber::Bomber, race::Race};

const BUSY: u16 = 1013;

fn in_room(room: &str) -> JoinRequest {
    JoinRequest { room: Some(room.into()), ..JoinRequest::default() }
}

fn answer_to(mut tcp: TcpStream, request: &str) -> String {
    let mut answer = Vec::new();
    tcp.write_all(request.as_bytes()).unwrap();
    tcp.read_to_end(&mut answer).unwrap();
    String::from_utf8_lossy(&answer).into()
}

/// Without a greeting, which may find the socket closed already.
#[track_caller]
fn assert_busy(relay: &Relay, tcp: TcpStream, cause: &str) {
    let (code, reason) = closed(&mut relay.socket_on(tcp));
    assert!(code == BUSY && reason.contains(cause), "{code} {reason}");
}

#[test]
fn a_school_on_one_address_gets_in_and_past_its_limit_only_others_do() {
    let relay = Relay::start();
    let mut pupils: Vec<_> =
        (0..256).map(|_| relay.visit_on::<Sumo>(relay.tcp_from(1), JoinRequest::default())).collect();
    pupils.iter_mut().for_each(|pupil| drop(pupil.welcome()));
    assert_busy(&relay, relay.tcp_from(1), "this address has all the clients");
    relay.visit_on::<Sumo>(relay.tcp_from(2), JoinRequest::default()).welcome();
    eventually(true, || relay.log().contains("max_clients_per_address"));
    pupils.pop();
    eventually(true, || relay.metric("clients{game=\"sumo\"}") == 255.0);
    relay.visit_on::<Sumo>(relay.tcp_from(1), JoinRequest::default()).welcome();
}

#[test]
fn the_relays_own_machine_is_held_only_by_the_limit_on_all_and_those_inside_play_on() {
    let relay = Relay::start_with(&["--max-clients-per-address", "1", "--max-clients", "70"]);
    let mut inside: Vec<_> = (0..70).map(|number| relay.join(Some(&format!("room {number}")))).collect();
    inside.iter_mut().for_each(|visitor| drop(visitor.welcome()));
    assert_busy(&relay, relay.tcp(), "the relay has all the clients");
    inside[0].assert_alive();
}

#[test]
fn one_address_opens_only_so_many_rooms_but_can_still_join_one() {
    let relay = Relay::start();
    let open = |number| relay.visit_on::<Bomber>(relay.tcp_from(1), in_room(&format!("room {number}")));
    let mut makers: Vec<_> = (0..200).map(open).collect();
    let answers: Vec<_> = makers.iter_mut().map(|maker| maker.socket.read().unwrap()).collect();
    let refused = |answer: &&Message| matches!(answer, Message::Close(Some(it)) if it.reason.contains("one room in 2 seconds"));
    assert!((100..=140).contains(&answers.iter().filter(refused).count()));
    open(0).welcome();
    relay.visit_on::<Bomber>(relay.tcp_from(2), in_room("another")).welcome();
}

#[test]
fn coming_and_going_without_end_is_refused() {
    let relay = Relay::start();
    let reasons = (0..3000).map(|_| {
        let mut socket = relay.socket_on(relay.tcp_from(1));
        socket.send(Message::binary(&b"?"[..])).unwrap();
        closed(&mut socket).1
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
    let mut deaf = relay.tcp();
    deaf.write_all(format!("GET /{wasm} HTTP/1.1\r\n\r\n").repeat(200).as_bytes()).unwrap();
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
    let mut mute = relay.socket();
    for tcp in connections {
        tcp.set_read_timeout(Some(Duration::from_secs(20).saturating_sub(started.elapsed()))).unwrap();
        answer_to(tcp, "");
    }
    assert_eq!(closed(&mut mute).1, "no greeting came");
    eventually(true, || relay.metric("tasks") <= idle);
}

#[test]
fn long_headers_a_large_level_and_endless_fragments_are_refused() {
    let relay = Relay::start();
    let (mut tcp, mut status) = (relay.tcp(), [0; 12]);
    write!(tcp, "GET / HTTP/1.1\r\ncookie: {}", "a".repeat(32 * 1024 - 24)).unwrap();
    tcp.read_exact(&mut status).unwrap();
    assert_eq!(&status, b"HTTP/1.1 431");

    for (kib, code) in [(25, 4011), (40, 1009)] {
        let level =
            Some(warpback_core::driver::LevelSpec { source: vec![1; kib * 1024], ..Default::default() });
        assert_eq!(
            closed(&mut relay.visit::<Race>(JoinRequest { level, ..in_room("large") }).socket).0,
            code
        );
    }

    let mut visitor = relay.join(None);
    visitor.welcome();
    visitor.socket.get_mut().write_all(&siege::empty_fragments(10_000)).unwrap();
    assert_eq!(closed(&mut visitor.socket).0, 1009);
}

#[test]
fn a_flood_of_messages_is_closed_and_snapshots_are_rationed() {
    let relay = Relay::start();
    let mut visitor = relay.join(None);
    visitor.welcome();
    let first = visitor.client.state().unwrap().confirmed.tick;
    while visitor.client.state().unwrap().confirmed.tick < first + 120 {
        (0..5).for_each(|_| visitor.socket.send(siege::resync()).unwrap());
        visitor.turn(&mut |_| Default::default());
    }
    let seconds = (visitor.client.state().unwrap().confirmed.tick - first).div_ceil(60);
    assert!((3..=3 + 2 * seconds).contains(&visitor.client.stats().snapshots));
    (0..2000).for_each(|_| visitor.socket.write(siege::resync()).unwrap());
    visitor.socket.flush().unwrap();
    assert_eq!(closed(&mut visitor.socket), (4007, "more than 300 messages a second".into()));
}

#[test]
fn a_flood_of_pings_is_closed() {
    let relay = Relay::start();
    let mut visitor = relay.join(None);
    visitor.welcome();
    (0..250).for_each(|_| visitor.socket.write(Message::Ping(Default::default())).unwrap());
    visitor.socket.flush().unwrap();
    assert_eq!(closed(&mut visitor.socket), (4007, "more than 10 pings a second".into()));
}

#[test]
fn a_log_that_nobody_reads_holds_up_nothing() {
    let binary = env!("CARGO_BIN_EXE_warpback");
    let start = format!("mkfifo unread; exec '{binary}' --listen 127.0.0.1:0 2<>unread");
    let relay = Relay::start_from(Command::new("sh").args(["-c", &start]).env("RUST_LOG", "debug"));
    // Far more lines than the pipe and the queue hold.
    for crowd in 0..10 {
        let visitors: Vec<_> =
            (0..100).map(|number| relay.join(Some(&format!("{crowd} {number}")))).collect();
        visitors.into_iter().for_each(|mut visitor| drop(visitor.welcome()));
    }
    let mut visitor = relay.join(None);
    visitor.welcome();
    visitor.assert_alive();
}

#[test]
fn with_few_files_the_relay_takes_fewer_clients_and_says_so() {
    let start = format!("ulimit -n 130; exec '{}' --listen 127.0.0.1:0", env!("CARGO_BIN_EXE_warpback"));
    let relay = Relay::start_from(Command::new("sh").args(["-c", &start]));
    eventually(true, || relay.log().contains("130 open files, so the relay takes only 40 clients"));
    let mut inside: Vec<_> = (0..40).map(|_| relay.join(None)).collect();
    inside.iter_mut().for_each(|visitor| drop(visitor.welcome()));
    assert_busy(&relay, relay.tcp(), "the relay has all the clients");
    let _idle: Vec<_> = (0..12).map(|_| relay.tcp()).collect();
    assert!(answer_to(relay.tcp(), "GET / HTTP/1.1\r\n\r\n").contains("the relay has all the connections"));
    inside[0].assert_alive();
}

#[test]
fn running_out_of_files_neither_ends_nor_spins_the_relay() {
    let relay = Relay::start();
    let (mut inside, id, mut usual) = (relay.join(None), relay.process.id() as i32, (0, 0));
    inside.welcome();
    prlimit(id, Resource::NOFILE, None, Some((&mut usual.0, &mut usual.1))).unwrap();
    prlimit(id, Resource::NOFILE, Some((4, usual.1)), None).unwrap();
    let (waiting, before) = (relay.tcp(), siege::usage(&relay).cpu_seconds);
    (0..40).for_each(|_| drop(inside.turn(&mut |_| Default::default())));
    // Spinning would take all of those two seconds.
    assert!(siege::usage(&relay).cpu_seconds - before < 0.4);
    assert_eq!(relay.log().matches("cannot accept").count(), 1);
    prlimit(id, Resource::NOFILE, Some(usual), None).unwrap();
    assert!(answer_to(waiting, "GET /healthz HTTP/1.1\r\nconnection: close\r\n\r\n").ends_with("ok\n"));
}

#[test]
fn an_honest_page_plays_on_in_a_besieged_room() {
    let relay = Relay::start();
    let mut honest = relay.join(Some(siege::ROOM));
    honest.welcome();
    let (usage, floods) = siege::besiege(&relay, || {
        let usage = siege::usage(&relay);
        (0..60).for_each(|_| drop(honest.turn(&mut |_| Default::default())));
        honest.assert_alive();
        usage
    });
    assert!(usage.files > 1000, "{} files", usage.files);
    assert!(floods > 10 && relay.metric("drops_total{reason=\"Flooding\"}") > 0.0, "{floods}");
    assert!(siege::usage(&relay).peak_mib < 200.0);
}
