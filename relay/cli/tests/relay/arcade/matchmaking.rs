//! Room names, private codes and quick match lead to the same room through any relay.

use super::{
    cluster::{Cluster, listed_rooms, public_url},
    page::{TestPage, named},
};
use serde_json::{Value, json};
use std::{
    collections::{BTreeMap, BTreeSet},
    net::TcpStream,
};
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};
use warpback_core::{
    Game,
    driver::{Hello, JoinRequest, PROTOCOL, encode},
};
use warpback_games::{bomber::Bomber, snake::Arena, sumo::Sumo};
use warpback_harness::{await_close, eventually};

/// Opens `count` pages at once, through each relay in turn, and waits until all are admitted.
fn crowd<G: Game>(
    cluster: &Cluster,
    count: usize,
    request: impl Fn(usize) -> JoinRequest,
) -> Vec<TestPage<G>> {
    let pages: Vec<_> =
        (0..count).map(|number| TestPage::open(&cluster.relays[number % 3], request(number))).collect();
    pages.iter().for_each(|page| page.await_welcome(1));
    pages
}

/// Returns the `RelayStatus` of an idle relay that hosts sumo with this version of the rules.
fn idle_status(rules: u32) -> Value {
    json!({ "protocol": PROTOCOL, "capacity": 99_999, "takes_clients": true, "takes_rooms": true,
        "games": { "sumo": { "rules": rules } } })
}

#[test]
fn a_hundred_who_ask_for_one_new_name_at_once_land_in_one_room() {
    let cluster = Cluster::start();
    // Every socket is connected before any sends its hello, so that the requests race.
    let mut sockets: Vec<_> = (0..100).map(|number| cluster.relays[number % 3].socket()).collect();
    let hello = |number: usize| {
        Message::binary(encode(&(Hello::of::<Arena>(), named(["Rush", "ｒｕｓｈ"][number % 2]))))
    };
    sockets.iter_mut().enumerate().for_each(|(number, socket)| socket.send(hello(number)).unwrap());
    let follow = |(number, mut socket): (usize, WebSocket<TcpStream>)| {
        let redirects = socket.read().unwrap().into_text().unwrap();
        let first = redirects.split(' ').next().unwrap();
        let host = first.split('/').nth(2).unwrap().to_owned();
        if first.ends_with("?sent") {
            socket = tungstenite::client(first, TcpStream::connect(&host).unwrap()).unwrap().0;
            socket.send(hello(number)).unwrap();
        }
        (host, socket)
    };
    let (hosts, _sockets): (BTreeSet<_>, Vec<_>) = sockets.into_iter().enumerate().map(follow).unzip();
    assert_eq!(hosts.len(), 1);
    for relay in &cluster.relays {
        let room = json!({ "game": "snake", "room": "rush", "public": false, "inviting": false, "players": 100,
            "seats": 1000, "spectators": 0, "relay": format!("http://{}/", hosts.first().unwrap()) });
        eventually(json!({ "rooms": [room] }), || relay.json("/api/rooms"));
    }
    assert_eq!(cluster.open_rooms("snake").iter().sum::<f64>(), 1.0);
}

#[test]
fn quick_match_pairs_people_across_relays_one_by_one_and_in_a_crowd() {
    let cluster = Cluster::start();
    let [ann, bob] = [0, 2].map(|through| cluster.enter::<Bomber>(through, JoinRequest::default()));
    assert_eq!(ann.last_welcome(), bob.last_welcome());
    let (pages, mut rooms) = (crowd::<Bomber>(&cluster, 60, |_| JoinRequest::default()), BTreeMap::new());
    pages.iter().for_each(|page| *rooms.entry(page.last_welcome()).or_insert(0) += 1);
    assert_eq!(Vec::from_iter(rooms.into_values()), [2; 30]);
    assert!(pages.iter().all(|page| page.lock().sockets <= 2), "nobody is redirected twice");
    assert!(cluster.open_rooms("bomber").iter().all(|rooms| *rooms > 0.0));
}

#[test]
fn a_code_an_invitation_and_a_spectator_find_the_room_through_any_relay() {
    let cluster = Cluster::start();
    let owner = cluster.open_room_on::<Sumo>(0, JoinRequest { opens_private: true, ..named("k3x-9bq") });
    let public = cluster.enter::<Sumo>(1, JoinRequest::default());
    for (through, relay) in cluster.relays.iter().enumerate() {
        assert_eq!(relay.json("/api/rooms/K3X9BQ"), json!({ "game": "sumo", "room": "k3x-9bq" }));
        assert_eq!(cluster.enter::<Sumo>(through, named("K3X 9BQ")).last_welcome(), owner.last_welcome());
        assert_eq!(cluster.enter::<Sumo>(through, named("public-1")).last_welcome(), public.last_welcome());
        eventually(
            vec![["sumo".into(), "public-1".into(), public_url(&cluster.relays[cluster.relay_of(&public)])]],
            || listed_rooms(relay),
        );
        let watcher =
            cluster.enter::<Sumo>(through, JoinRequest { spectate: true, ..JoinRequest::default() });
        assert_eq!(watcher.last_welcome(), public.last_welcome());

        assert!(relay.get("/api/rooms/b2b2b2").0.contains("404"));
        assert_eq!(TestPage::<Sumo>::open(relay, named("b2b-2b2")).await_final_close().0, 4013);
        assert_eq!(
            TestPage::<Sumo>::open(relay, JoinRequest { spectate: true, ..named("empty") })
                .await_final_close()
                .0,
            4003
        );
    }
    let forged = TestPage::<Sumo>::open_at(
        format!("ws://{}/ws?public-77", cluster.relays[2].address),
        JoinRequest::default(),
    );
    forged.await_welcome(1);
    assert_eq!(forged.last_welcome(), public.last_welcome());
}

#[test]
fn new_rooms_go_to_the_least_loaded_relay_with_that_game_and_those_rules() {
    let cluster = Cluster::start_with([&[], &[], &["--games", "bomber"]]);
    let rules = Sumo::RULES_VERSION + 1;
    let newer = cluster.add_fake_relay(idle_status(rules));
    let _heavy = cluster.open_room_on::<Arena>(0, named("heavy"));
    cluster.relays.iter().for_each(|relay| eventually(1, || listed_rooms(relay).len()));
    let _pages = crowd::<Sumo>(&cluster, 6, |number| named(&format!("room {number}")));
    assert_eq!(cluster.open_rooms("sumo")[..2], [0.0, 6.0]);
    cluster.relays.iter().for_each(|relay| eventually(7, || listed_rooms(relay).len()));

    let _private = cluster.enter::<Sumo>(2, JoinRequest { opens_private: true, ..named("k3x-9bq") });
    assert_eq!(cluster.relays[2].json("/api/rooms/k3x9bq")["relay"], public_url(&cluster.relays[1]));

    let ask_with_other_rules = |request: JoinRequest| {
        let (mut socket, mut hello) = (cluster.relays[0].socket(), Hello::of::<Sumo>());
        hello.rules = rules;
        socket.send(Message::binary(encode(&(hello, request)))).unwrap();
        socket.read().unwrap().into_text().unwrap().to_string()
    };
    assert_eq!(ask_with_other_rules(JoinRequest::default()), newer.replace("1 http", "ws") + "ws ");
    assert!(ask_with_other_rules(named("room 1")).contains("different rules"));
}

#[test]
fn a_full_relay_redirects_newcomers_until_the_cluster_is_full() {
    let cluster = Cluster::start_with([&["--max-clients", "1"]; 3]);
    let _pages = [0, 1, 2].map(|number| cluster.enter::<Sumo>(0, named(&format!("room {number}"))));
    assert_eq!(cluster.open_rooms("sumo"), [1.0; 3]);
    assert_eq!(TestPage::<Sumo>::open(&cluster.relays[0], named("more")).await_final_close().0, 1013);
}

#[test]
fn a_page_of_any_of_the_relays_may_play_on_each() {
    let cluster = Cluster::start_with([&["--allowed-origins", "https://blog.example"]; 3]);
    let answer_to = |origin: &str| {
        use tungstenite::client::IntoClientRequest;
        let mut request = format!("ws://{}/ws", cluster.relays[0].address).into_client_request().unwrap();
        request.headers_mut().insert("origin", origin.parse().unwrap());
        let mut socket = tungstenite::client(request, cluster.relays[0].tcp()).unwrap().0;
        socket.send(Message::text("?")).unwrap();
        await_close(&mut socket).0
    };
    assert_eq!(
        [public_url(&cluster.relays[1]).trim_end_matches('/'), "http://127.0.0.1:1"].map(answer_to),
        [4000, 4015]
    );
}

#[test]
fn quick_match_skips_any_number_of_names_that_an_incompatible_relay_holds() {
    let cluster = Cluster::start();
    let newer = cluster.add_fake_relay(idle_status(Sumo::RULES_VERSION + 1));
    for number in 1..=20 {
        cluster.redis.ask(&["SET", &format!("warpback:1:lease:room sumo public-{number}"), &newer]);
    }
    assert_eq!(cluster.enter::<Sumo>(0, JoinRequest::default()).last_welcome().1, "public-21");
}

#[test]
fn new_rooms_still_open_when_the_best_relay_is_unreachable() {
    let cluster = Cluster::start();
    let _busy = [0, 1, 2].map(|index| cluster.open_room_on::<Arena>(index, named(&format!("busy {index}"))));
    cluster.relays.iter().for_each(|relay| eventually(3, || listed_rooms(relay).len()));
    let unreachable = cluster.add_fake_relay(idle_status(Sumo::RULES_VERSION));
    for request in [JoinRequest::default(), named("friends")] {
        let page = cluster.enter::<Sumo>(1, request);
        assert!(page.lock().sockets > 2 && cluster.relay_of(&page) == 1);
    }
    let log = cluster.relays[1].log();
    assert!(log.contains("check its public_url") && log.contains(&unreachable[2..]), "{log}");
}
