//! Names, codes and quick match, through any relay.

use super::*;
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet};
use warpback_core::driver::{Hello, PROTOCOL, encode};
use warpback_games::{bomber::Bomber, snake::Arena};

/// They set off together, through each relay in turn.
fn crowd<G: Game>(trio: &Trio, count: usize, request: impl Fn(usize) -> JoinRequest) -> Vec<Page<G>> {
    let pages: Vec<_> =
        (0..count).map(|number| Page::open(&trio.relays[number % 3], request(number))).collect();
    pages.iter().for_each(|page| page.await_welcome(1));
    pages
}

/// The bulletin of a relay that has sumo, and nothing to do.
fn idle_with(rules: u32) -> Value {
    json!({ "protocol": PROTOCOL, "capacity": 99_999, "takes_clients": true, "takes_rooms": true,
        "games": { "sumo": { "rules": rules } } })
}

#[test]
fn a_hundred_who_ask_for_one_new_name_at_once_land_in_one_room() {
    let trio = Trio::start();
    // They are all connected before any of them asks.
    let mut sockets: Vec<_> = (0..100).map(|number| trio.relays[number % 3].socket()).collect();
    let greeting = |number: usize| {
        Message::binary(encode(&(Hello::of::<Arena>(), named(["Rush", "ｒｕｓｈ"][number % 2]))))
    };
    sockets.iter_mut().enumerate().for_each(|(number, socket)| socket.send(greeting(number)).unwrap());
    let follow = |(number, mut socket): (usize, WebSocket<TcpStream>)| {
        let directions = socket.read().unwrap().into_text().unwrap();
        let first = directions.split(' ').next().unwrap();
        let host = first.split('/').nth(2).unwrap().to_owned();
        if first.ends_with("?sent") {
            socket = tungstenite::client(first, TcpStream::connect(&host).unwrap()).unwrap().0;
            socket.send(greeting(number)).unwrap();
        }
        (host, socket)
    };
    let (hosts, _sockets): (BTreeSet<_>, Vec<_>) = sockets.into_iter().enumerate().map(follow).unzip();
    assert_eq!(hosts.len(), 1);
    for relay in &trio.relays {
        let room = json!({ "game": "snake", "room": "rush", "public": false, "inviting": false, "players": 100,
            "seats": 1000, "spectators": 0, "relay": format!("http://{}/", hosts.first().unwrap()) });
        eventually(json!({ "rooms": [room] }), || relay.json("/api/rooms"));
    }
    assert_eq!(trio.open_rooms("snake").iter().sum::<f64>(), 1.0);
}

#[test]
fn quick_match_pairs_people_across_relays_one_by_one_and_in_a_crowd() {
    let trio = Trio::start();
    let [ann, bob] = [0, 2].map(|through| trio.enter::<Bomber>(through, JoinRequest::default()));
    assert_eq!(ann.last_welcome(), bob.last_welcome());
    let (pages, mut rooms) = (crowd::<Bomber>(&trio, 60, |_| JoinRequest::default()), BTreeMap::new());
    pages.iter().for_each(|page| *rooms.entry(page.last_welcome()).or_insert(0) += 1);
    assert_eq!(Vec::from_iter(rooms.into_values()), [2; 30]);
    assert!(pages.iter().all(|page| page.seen().sockets <= 2), "nobody is sent on twice");
    assert!(trio.open_rooms("bomber").iter().all(|rooms| *rooms > 0.0));
}

#[test]
fn a_code_an_invitation_and_a_spectator_find_the_room_through_any_relay() {
    let trio = Trio::start();
    let maker = trio.room_on::<Sumo>(0, JoinRequest { opens_private: true, ..named("k3x-9bq") });
    let public = trio.enter::<Sumo>(1, JoinRequest::default());
    for (through, relay) in trio.relays.iter().enumerate() {
        assert_eq!(relay.json("/api/rooms/K3X9BQ"), json!({ "game": "sumo", "room": "k3x-9bq" }));
        assert_eq!(trio.enter::<Sumo>(through, named("K3X 9BQ")).last_welcome(), maker.last_welcome());
        assert_eq!(trio.enter::<Sumo>(through, named("public-1")).last_welcome(), public.last_welcome());
        eventually(
            vec![["sumo".into(), "public-1".into(), url(&trio.relays[trio.host_of(&public)])]],
            || listed(relay),
        );
        let watcher = trio.enter::<Sumo>(through, JoinRequest { spectate: true, ..JoinRequest::default() });
        assert_eq!(watcher.last_welcome(), public.last_welcome());

        assert!(relay.get("/api/rooms/b2b2b2").0.contains("404"));
        assert_eq!(Page::<Sumo>::open(relay, named("b2b-2b2")).await_ending().0, 4013);
        assert_eq!(
            Page::<Sumo>::open(relay, JoinRequest { spectate: true, ..named("empty") }).await_ending().0,
            4003
        );
    }
    let forged = Page::<Sumo>::open_at(
        format!("ws://{}/ws?public-77", trio.relays[2].address),
        JoinRequest::default(),
    );
    forged.await_welcome(1);
    assert_eq!(forged.last_welcome(), public.last_welcome());
}

#[test]
fn new_rooms_go_to_the_least_loaded_relay_with_that_game_and_those_rules() {
    let trio = Trio::start_with([&[], &[], &["--games", "bomber"]]);
    let rules = Sumo::RULES_VERSION + 1;
    let newer = trio.pretend(idle_with(rules));
    let _heavy = trio.room_on::<Arena>(0, named("heavy"));
    trio.relays.iter().for_each(|relay| eventually(1, || listed(relay).len()));
    let _pages = crowd::<Sumo>(&trio, 6, |number| named(&format!("room {number}")));
    assert_eq!(trio.open_rooms("sumo")[..2], [0.0, 6.0]);
    trio.relays.iter().for_each(|relay| eventually(7, || listed(relay).len()));

    let _private = trio.enter::<Sumo>(2, JoinRequest { opens_private: true, ..named("k3x-9bq") });
    assert_eq!(trio.relays[2].json("/api/rooms/k3x9bq")["relay"], url(&trio.relays[1]));

    let ask_with_other_rules = |request: JoinRequest| {
        let (mut socket, mut greeting) = (trio.relays[0].socket(), Hello::of::<Sumo>());
        greeting.rules = rules;
        socket.send(Message::binary(encode(&(greeting, request)))).unwrap();
        socket.read().unwrap().into_text().unwrap().to_string()
    };
    assert_eq!(ask_with_other_rules(JoinRequest::default()), newer.replace("1 http", "ws") + "ws ");
    assert!(ask_with_other_rules(named("room 1")).contains("different rules"));
}

#[test]
fn a_full_relay_passes_newcomers_on_until_the_arcade_is_full() {
    let trio = Trio::start_with([&["--max-clients", "1"]; 3]);
    let _pages = [0, 1, 2].map(|number| trio.enter::<Sumo>(0, named(&format!("room {number}"))));
    assert_eq!(trio.open_rooms("sumo"), [1.0; 3]);
    assert_eq!(Page::<Sumo>::open(&trio.relays[0], named("more")).await_ending().0, 1013);
}

#[test]
fn a_page_of_any_of_the_relays_may_play_on_each() {
    let trio = Trio::start_with([&["--allowed-origins", "https://blog.example"]; 3]);
    let answer_to = |origin: &str| {
        use tungstenite::client::IntoClientRequest;
        let mut request = format!("ws://{}/ws", trio.relays[0].address).into_client_request().unwrap();
        request.headers_mut().insert("origin", origin.parse().unwrap());
        let mut socket = tungstenite::client(request, trio.relays[0].tcp()).unwrap().0;
        socket.send(Message::text("?")).unwrap();
        closed(&mut socket).0
    };
    assert_eq!(
        [url(&trio.relays[1]).trim_end_matches('/'), "http://127.0.0.1:1"].map(answer_to),
        [4000, 4015]
    );
}

#[test]
fn quick_match_passes_over_any_number_of_names_that_an_unfit_relay_holds() {
    let trio = Trio::start();
    let newer = trio.pretend(idle_with(Sumo::RULES_VERSION + 1));
    for number in 1..=20 {
        trio.redis.ask(&["SET", &format!("warpback:1:lease:room sumo public-{number}"), &newer]);
    }
    assert_eq!(trio.enter::<Sumo>(0, JoinRequest::default()).last_welcome().1, "public-21");
}

#[test]
fn a_relay_that_pages_cannot_reach_does_not_swallow_the_new_rooms() {
    let trio = Trio::start();
    let _busy = [0, 1, 2].map(|index| trio.room_on::<Arena>(index, named(&format!("busy {index}"))));
    trio.relays.iter().for_each(|relay| eventually(3, || listed(relay).len()));
    let unreachable = trio.pretend(idle_with(Sumo::RULES_VERSION));
    for request in [JoinRequest::default(), named("friends")] {
        let page = trio.enter::<Sumo>(1, request);
        assert!(page.seen().sockets > 2 && trio.host_of(&page) == 1);
    }
    let log = trio.relays[1].log();
    assert!(log.contains("check its public_url") && log.contains(&unreachable[2..]), "{log}");
}
