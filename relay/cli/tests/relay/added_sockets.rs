//! Sockets that a page adds to its connection: their keys, their limits, and how they end.

use crate::shares::put_behind;
use serde_json::{Value, json};
use std::{cell::RefCell, net::TcpStream};
use tokio_tungstenite::tungstenite::{Message, WebSocket};
use warpback_core::driver::{
    ASK_FOR_KEY, AddedHello, Client, ClientMessage, JoinRequest, KeyOffer, PageBond, encode,
};
use warpback_games::sumo::Sumo;
use warpback_harness::{Relay, Visitor, await_close, eventually, json_of, redis::RedisServer};

type Socket = WebSocket<TcpStream>;

const NOT_ADDED: u16 = 4026;

/// Joins a room, and returns the visitor once it has sent nothing but its hello.
fn greet(relay: &Relay, tcp: TcpStream, token: &str) -> Visitor<Sumo> {
    let request =
        JoinRequest { room: Some("den".into()), token: Some(token.repeat(32)), ..JoinRequest::default() };
    let mut visitor = relay.visit_on(tcp, request);
    assert_eq!(visitor.refusal(), None);
    visitor
}

/// Returns the key and the address of the relay's offer.
fn ask_for_key(socket: &mut Socket) -> (String, String) {
    socket.send(Message::text(ASK_FOR_KEY)).unwrap();
    loop {
        if let Message::Text(text) = socket.read().unwrap()
            && let Some(offer) = KeyOffer::decode(&text)
        {
            return (offer.key.into(), offer.url.into());
        }
    }
}

/// Shows a key on a new socket of a page that has sent only its hello. The socket is returned if the relay accepts it.
fn show_key(mut socket: Socket, key: &str) -> Result<Socket, (u16, String)> {
    socket.send(Message::binary(AddedHello { key, first_message: 1 }.encode())).unwrap();
    match socket.read().unwrap() {
        Message::Close(Some(frame)) => Err((frame.code.into(), frame.reason.to_string())),
        acceptance => {
            assert_eq!(acceptance.len(), 4);
            Ok(socket)
        }
    }
}

fn add(relay: &Relay, visitor: &mut Visitor<Sumo>) -> Socket {
    show_key(relay.socket(), &ask_for_key(&mut visitor.socket).0).unwrap()
}

fn assert_refused(outcome: Result<Socket, (u16, String)>, cause: &str) {
    let (code, reason) = outcome.expect_err(cause);
    assert!(code == NOT_ADDED && reason.contains(cause), "{code} {reason}");
}

fn chat(text: &str) -> Message {
    Message::binary(encode(&ClientMessage::<Sumo>::Chat(text.into())))
}

/// Counts how often `text` comes on a socket before `last` does.
fn count_until(socket: &mut Socket, text: &str, last: &str) -> usize {
    let mut all = String::new();
    while !all.contains(last) {
        all += &String::from_utf8_lossy(&socket.read().unwrap().into_data());
    }
    all.matches(text).count()
}

#[test]
fn a_key_has_128_bits_and_adds_one_socket_while_its_connection_lasts() {
    let relay = Relay::start();
    let mut visitor = greet(&relay, relay.tcp(), "a");
    let [(withdrawn, _), (key, url)] = [(); 2].map(|()| ask_for_key(&mut visitor.socket));
    assert!(u128::from_str_radix(&key, 16).is_ok() && key.len() == 32 && key != withdrawn && url.is_empty());
    for wrong in [&withdrawn, &"a".repeat(32)] {
        assert_refused(show_key(relay.socket(), wrong), "unknown");
    }
    let mut added = show_key(relay.socket(), &key).unwrap();
    assert_refused(show_key(relay.socket(), &key), "used");
    eventually((1.0, 1.0), || (relay.metric("clients{game=\"sumo\"}"), relay.metric("added_sockets")));

    let (orphan, _) = ask_for_key(&mut added);
    drop((visitor, added));
    eventually((0.0, 0.0), || (relay.metric("clients{game=\"sumo\"}"), relay.metric("added_sockets")));
    assert_refused(show_key(relay.socket(), &orphan), "unknown");
}

#[test]
fn the_room_takes_each_message_once_and_goes_on_when_the_first_socket_dies() {
    let relay = Relay::start();
    // This is the page's own bond, so that the two ends are seen to count alike.
    let (mut bond, mut client) = (PageBond::new(Some(2)), Client::<Sumo>::new(JoinRequest::default()));
    let mut sockets = [relay.socket(), relay.socket()];
    let send = |bond: &mut PageBond, sockets: &mut [Socket], bytes: &[u8]| {
        bond.send(bytes, 0.0, &mut |id, bytes| {
            sockets[id as usize].send(Message::binary(bytes.to_vec())).unwrap()
        });
    };
    client.connect(0.0);
    send(&mut bond, &mut sockets, &client.take_outgoing()[0]);
    bond.tend(0.0).unwrap();
    bond.receive_offer(&KeyOffer { key: &ask_for_key(&mut sockets[0]).0, url: "" }).unwrap();
    sockets[1].send(Message::binary(bond.note_opened().unwrap())).unwrap();
    sockets[1].read().unwrap();
    send(&mut bond, &mut sockets, &chat("on both").into_data());

    let [first, mut added] = sockets;
    drop(first);
    eventually(0.0, || relay.metric("added_sockets"));
    added.send(chat("on one")).unwrap();
    assert_eq!(count_until(&mut added, "on both", "on one"), 1);
    assert_eq!(relay.metric("clients{game=\"sumo\"}"), 1.0);
}

#[test]
fn there_are_at_most_four_and_a_takeover_closes_them_all() {
    let relay = Relay::start();
    let mut visitor = greet(&relay, relay.tcp(), "a");
    let added = [(); 3].map(|()| add(&relay, &mut visitor));
    assert_refused(show_key(relay.socket(), &ask_for_key(&mut visitor.socket).0), "at most 4");
    let _other_tab = greet(&relay, relay.tcp(), "a");
    for mut socket in added.into_iter().chain([visitor.socket]) {
        assert_eq!(await_close(&mut socket).0, 4005);
    }
}

#[test]
fn a_ban_closes_them_all() {
    let relay = Relay::start_with_admin(&[]);
    let mut visitor = greet(&relay, relay.tcp(), "a");
    let added = add(&relay, &mut visitor);
    let player = &relay.admin("GET players", Value::Null)["players"][0]["player"];
    relay.admin("POST bans", json!({ "player": player, "seconds": 60 }));
    for mut socket in [visitor.socket, added] {
        assert_eq!(await_close(&mut socket).0, 4022);
    }
}

#[test]
fn they_share_their_limits_and_a_fault_on_one_closes_all() {
    let relay = Relay::start();
    let mut visitor = greet(&relay, relay.tcp(), "a");
    let mut sockets = [add(&relay, &mut visitor), visitor.socket];
    // One socket alone may send a hundred.
    for socket in &mut sockets {
        (0..60).for_each(|_| socket.send(Message::Ping(Default::default())).unwrap());
    }
    for socket in &mut sockets {
        assert_eq!(await_close(socket), (4007, "more than 10 pings a second".into()));
    }
}

#[test]
fn messages_that_the_room_never_sees_are_limited_too() {
    let relay = Relay::start();
    let mut visitor = greet(&relay, relay.tcp(), "a");
    let (key, mut added) = (ask_for_key(&mut visitor.socket).0, relay.socket());
    added.send(Message::binary(AddedHello { key: &key, first_message: 1_000_000 }.encode())).unwrap();
    // A request for a key is answered only when all before it has been read, so that no one read has too many.
    for _ in 0..5 {
        (0..900).for_each(|_| added.write(chat("")).unwrap());
        added.send(Message::text(ASK_FOR_KEY)).ok();
        if std::iter::repeat_with(|| added.read().unwrap())
            .find(|it| it.is_text() || it.is_close())
            .unwrap()
            .is_close()
        {
            break;
        }
    }
    assert_eq!(await_close(&mut visitor.socket), (4007, "more than 900 repeated messages a second".into()));
}

#[test]
fn requests_for_keys_that_are_over_their_limit_get_no_answer() {
    let relay = Relay::start();
    let mut visitor = greet(&relay, relay.tcp(), "a");
    (0..30).for_each(|_| visitor.socket.write(Message::text(ASK_FOR_KEY)).unwrap());
    visitor.socket.send(chat("that is all")).unwrap();
    assert_eq!(count_until(&mut visitor.socket, "key ", "that is all"), 6);
}

#[test]
fn a_socket_that_brings_nothing_while_another_does_is_dropped() {
    let relay = Relay::start();
    let mut visitor = greet(&relay, relay.tcp(), "a");
    let _silent = add(&relay, &mut visitor);
    let heartbeat = encode(&ClientMessage::<Sumo>::Inputs { stamp: 0, confirmed: 0, inputs: Vec::new() });
    let socket = RefCell::new(visitor.socket);
    eventually(0.0, || {
        socket.borrow_mut().send(Message::binary(heartbeat.clone())).unwrap();
        relay.metric("added_sockets")
    });
    assert_eq!(relay.metric("clients{game=\"sumo\"}"), 1.0);
}

#[test]
fn they_have_a_limit_of_their_own_and_keep_no_player_out() {
    let relay = Relay::start_with(&["--max-clients", "3", "--max-clients-per-address", "2"]);
    let mut visitor = greet(&relay, relay.tcp_from(1), "a");
    let mut add_from =
        |number| show_key(relay.socket_on(relay.tcp_from(number)), &ask_for_key(&mut visitor.socket).0);
    let _added = [add_from(1).unwrap(), add_from(1).unwrap()];
    assert_refused(add_from(1), "this address");
    let mut second = greet(&relay, relay.tcp_from(1), "b");
    eventually(2.0, || relay.metric("added_sockets"));
    let _third = add(&relay, &mut second);
    assert_refused(show_key(relay.socket(), &ask_for_key(&mut second.socket).0), "the relay has all");
    greet(&relay, relay.tcp_from(2), "c").assert_alive();
}

#[test]
fn a_relay_that_is_behind_adds_none_and_lets_the_player_play_on() {
    let relay = Relay::start();
    put_behind(&relay);
    // Such a relay still opens public rooms.
    let mut visitor = relay.visit_on::<Sumo>(relay.tcp(), JoinRequest::default());
    assert_eq!(visitor.refusal(), None);
    assert_refused(show_key(relay.socket(), &ask_for_key(&mut visitor.socket).0), "too busy");
    visitor.assert_alive();
}

#[test]
fn in_a_cluster_the_offer_names_the_relay_that_has_the_room() {
    let redis = RedisServer::start(&[]);
    let relay = Relay::start_with(&["--redis", &redis.url(), "--public-url", "https://two.games.example/"]);
    let mut visitor = greet(&relay, relay.tcp(), "a");
    assert_eq!(ask_for_key(&mut visitor.socket).1, "wss://two.games.example/ws");
}

#[test]
fn load_keeps_several_sockets_in_every_real_time_game() {
    let relay = Relay::start();
    let url = format!("http://{}/", relay.address);
    for game in ["sumo", "snake", "race", "voxel"] {
        let flags = ["--clients", "2", "--seconds", "2", "--sockets", "3", "--predict"];
        let report = json_of(&[&["load", &url, game], &flags[..]].concat());
        let figure = |key: &str| report[key].as_f64().unwrap_or_else(|| panic!("{key}: {report}"));
        assert_eq!((figure("sockets_per_client").round(), figure("desyncs")), (3.0, 0.0), "{report}");
        for key in ["gaps_per_minute", "late_p99_ms", "drift_p99"] {
            assert!(report[key].is_number(), "{key}: {report}");
        }
    }
}
