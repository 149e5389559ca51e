//! A client that sends its leave message, and closes its socket in the same instant.

use serde_json::Value;
use std::time::{Duration, Instant};
use tokio_tungstenite::tungstenite::Message;
use warpback_core::{
    Game,
    driver::{JoinRequest, Notice},
};
use warpback_games::{bomber::Bomber, sumo::Sumo};
use warpback_harness::{Relay, Visitor, eventually};

/// A lost connection keeps its seat for 20 s, so a seat that is freed within this time was freed by the leave message.
const WELL_WITHIN_GRACE: Duration = Duration::from_secs(10);

fn assert_seat_is_freed<G: Game>(close: fn(Visitor<G>)) {
    let relay = Relay::start();
    let request = JoinRequest { room: Some("friends".into()), ..JoinRequest::default() };
    let [mut stayer, mut leaver] = [(); 2].map(|()| {
        let mut visitor = relay.visit::<G>(request.clone());
        visitor.await_welcome();
        visitor
    });
    stayer.assert_alive();
    leaver.client.leave();
    for message in leaver.client.take_outgoing() {
        leaver.socket.write(Message::binary(message)).unwrap();
    }
    let left_at = Instant::now();
    close(leaver);
    stayer.play_until(G::Input::default(), |notice| matches!(notice, Notice::Left(_)).then_some(()));
    assert!(left_at.elapsed() < WELL_WITHIN_GRACE);
    eventually(Value::from(1), || relay.json("/api/rooms")["rooms"][0]["players"].clone());
}

/// The message and the close frame go out in one write.
fn close_politely<G: Game>(mut visitor: Visitor<G>) {
    visitor.socket.close(None).unwrap();
}

/// The system resets the connection, as it does when a browser exits with messages unread.
fn reset<G: Game>(mut visitor: Visitor<G>) {
    visitor.socket.get_ref().set_nodelay(true).unwrap();
    socket2::SockRef::from(visitor.socket.get_ref()).set_linger(Some(Duration::ZERO)).unwrap();
    visitor.socket.flush().unwrap();
}

#[test]
fn a_real_time_room_frees_the_seat() {
    assert_seat_is_freed::<Sumo>(close_politely);
    assert_seat_is_freed::<Sumo>(reset);
}

#[test]
fn a_turn_based_room_frees_the_seat() {
    assert_seat_is_freed::<Bomber>(close_politely);
    assert_seat_is_freed::<Bomber>(reset);
}

#[test]
fn the_relay_closes_a_socket_that_stays_open_and_the_empty_room_with_it() {
    let relay = Relay::start();
    let mut leaver = relay.join(None);
    leaver.client.leave();
    leaver.flush();
    while !leaver.socket.read().unwrap().is_close() {}
    eventually(0.0, || relay.metric(r#"rooms{game="sumo"}"#));
}
