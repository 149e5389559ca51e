//! Which room a visitor is routed to, and when a room is opened or refused.

use serde_json::json;
use warpback_core::driver::JoinRequest;
use warpback_games::{snake::Arena, sumo::Sumo};
use warpback_harness::{Relay, await_close, eventually};

#[test]
fn a_crowd_from_one_address_fills_public_rooms_one_after_another() {
    let relay = Relay::start();
    let mut crowd: Vec<_> = (0..20).map(|_| relay.join(None)).collect();
    let rooms: Vec<_> = crowd.iter_mut().map(|visitor| visitor.await_welcome().0).collect();
    let sizes =
        ["public-1", "public-2", "public-3"].map(|name| rooms.iter().filter(|room| *room == name).count());
    assert_eq!(sizes, [8, 8, 4]);
    assert_eq!(
        relay.join(Some("public-1")).await_welcome().0,
        "public-3",
        "an invitation to a full public room"
    );
}

#[test]
fn a_newcomer_is_not_sent_to_a_room_of_hidden_tabs() {
    let relay = Relay::start();
    let mut idle: Vec<_> = (0..6).map(|_| relay.join(Some("public-1"))).collect();
    for visitor in &mut idle {
        visitor.await_welcome();
        visitor.client.set_hidden(true, 0.0);
    }
    // Chat is answered with a batch, and a room publishes its occupancy after one batch and before the next. So after
    // two round trips, matchmaking knows that the tabs are hidden.
    idle.iter_mut().for_each(|visitor| visitor.flush());
    (0..2).for_each(|_| idle[5].assert_alive());
    assert_eq!(relay.join(None).await_welcome().0, "public-2");
}

#[test]
fn a_named_room_is_made_on_demand_in_any_case_or_width_and_closed_when_empty() {
    let relay = Relay::start();
    let mut friends = ["Friends 1", " ＦＲＩＥＮＤＳ　１"].map(|name| relay.join(Some(name)));
    assert_eq!(friends.each_mut().map(|friend| friend.await_welcome().0), ["friends 1"; 2]);
    let listing = json!({ "game": "sumo", "room": "friends 1", "public": false, "inviting": false, "players": 2, "seats": 8, "spectators": 0 });
    assert_eq!(relay.json("/api/rooms"), json!({ "rooms": [listing] }));
    drop(friends);
    eventually(json!({ "rooms": [] }), || relay.json("/api/rooms"));
}

#[test]
fn a_full_named_room_refuses_players_but_not_spectators_or_its_own() {
    let relay = Relay::start();
    let duel = JoinRequest { room: Some("duel".into()), seats: Some(1), ..JoinRequest::default() };
    let mut first = relay.visit::<Sumo>(duel.clone());
    let (_, token) = first.await_welcome();
    assert_eq!(await_close(&mut relay.visit::<Sumo>(duel.clone()).socket).0, 4004);
    assert_eq!(relay.visit::<Sumo>(JoinRequest { spectate: true, ..duel.clone() }).await_welcome().1, None);
    assert_eq!(relay.visit::<Sumo>(JoinRequest { token: token.clone(), ..duel }).await_welcome().1, token);
    assert_eq!(await_close(&mut first.socket), (4005, "another tab has taken this seat".into()));
}

#[test]
fn spectating_never_opens_a_room() {
    let relay = Relay::start();
    for room in [None, Some("nobody".into())] {
        assert_eq!(
            await_close(
                &mut relay
                    .visit::<Sumo>(JoinRequest { room, spectate: true, ..JoinRequest::default() })
                    .socket
            )
            .0,
            4003
        );
    }
    assert_eq!(relay.json("/api/rooms"), json!({ "rooms": [] }));
}

#[test]
fn a_blank_or_overlong_room_name_is_refused_with_the_limit() {
    let relay = Relay::start();
    for name in [" \u{200b}".into(), "x".repeat(33)] {
        let (code, reason) = await_close(&mut relay.join(Some(&name)).socket);
        assert!(code == 4006 && reason.contains("1 to 32"), "{reason}");
    }
}

#[test]
fn named_arenas_are_limited_and_leave_the_public_one_open() {
    let relay = Relay::start();
    let visit =
        |room: String| relay.visit::<Arena>(JoinRequest { room: Some(room), ..JoinRequest::default() });
    let mut hosts: Vec<_> = (0..24).map(|number| visit(format!("pit {number}"))).collect();
    for host in &mut hosts {
        host.await_welcome();
    }
    assert_eq!(await_close(&mut visit("one more".into()).socket).0, 1013);
    assert_eq!(visit("public-7".into()).await_welcome().0, "public-1");
}
