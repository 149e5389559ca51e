//! Matchmaking and private rooms on one relay.

use serde_json::json;
use warpback_core::driver::{JoinRequest, OwnerAction, PlayerId};
use warpback_games::{
    bomber::Bomber,
    race::{self, Phase, Race},
    sumo::Sumo,
};
use warpback_harness::{Relay, Visitor, await_close};

const CODE: &str = "k3x-9bq";

fn quick_match(relay: &Relay, token: Option<&str>) -> (Visitor<Bomber>, String) {
    let mut visitor = relay.visit(JoinRequest { token: token.map(Into::into), ..JoinRequest::default() });
    let (room, _) = visitor.await_welcome();
    (visitor, room)
}

fn open_private_room(relay: &Relay) -> Visitor<Sumo> {
    let request = JoinRequest {
        room: Some(CODE.into()),
        opens_private: true,
        name: "Ann".into(),
        ..JoinRequest::default()
    };
    let mut owner = relay.visit(request);
    owner.await_welcome();
    owner
}

#[test]
fn quick_match_pairs_a_crowd_that_comes_at_once() {
    let relay = Relay::start();
    let mut crowd: Vec<_> = (0..40).map(|_| relay.visit::<Bomber>(JoinRequest::default())).collect();
    let seats = crowd.iter_mut().map(|visitor| (visitor.await_welcome().0, visitor.client.seat().unwrap()));
    let seats: std::collections::BTreeSet<_> = seats.collect();
    assert_eq!((seats.len(), seats.iter().filter(|(_, seat)| seat.0 == 1).count()), (40, 20));
}

#[test]
fn quick_match_does_not_seat_a_page_that_asks_twice_against_itself() {
    let (relay, token) = (Relay::start(), "t".repeat(32));
    let (mut first, room) = quick_match(&relay, Some(&token));
    let (again, same_room) = quick_match(&relay, Some(&token));
    assert_eq!((same_room, again.client.seat()), (room, first.client.seat()));
    assert_eq!(await_close(&mut first.socket).0, 4005);
    assert_eq!(relay.json("/api/rooms")["rooms"][0]["players"], 1);
}

#[test]
fn quick_match_seats_nobody_with_someone_who_has_left() {
    let relay = Relay::start();
    let (mut leaver, room) = quick_match(&relay, None);
    leaver.socket.close(None).unwrap();
    while leaver.socket.read().is_ok() {}
    let [(_ann, anns), (_bob, bobs)] = [(); 2].map(|()| quick_match(&relay, None));
    assert!(anns != room && anns == bobs, "{room}, {anns}, {bobs}");
}

#[test]
fn quick_match_joins_a_race_that_has_just_begun_but_not_one_that_is_under_way() {
    let relay = Relay::start();
    let race_for = |visitor: &mut Visitor<Race>, seconds: u32| loop {
        visitor.step(&mut |game| race::Input { gas: game.phase == Phase::Grid, ..Default::default() });
        let game = visitor.client.state().map(|state| &state.confirmed.game);
        if game.is_some_and(|game| game.phase == Phase::Racing && game.now >= game.started_at + seconds * 60)
        {
            break;
        }
    };
    let room_with_a_car = || {
        let mut visitor = relay.visit::<Race>(JoinRequest::default());
        let (room, _) = visitor.await_welcome();
        visitor.assert_alive();
        let game = &visitor.client.state().unwrap().confirmed.game;
        let entry = &game.entries[visitor.client.seat().unwrap()];
        assert!(entry.car.is_some() && entry.driver == race::Driver::Person);
        (room, entry.lap_began.saturating_sub(game.started_at) / 60)
    };
    let mut idler = relay.visit::<Race>(JoinRequest::default());
    race_for(&mut idler, 1);
    let (room, seconds_late) = room_with_a_car();
    assert_eq!(room, "public-1");
    race_for(&mut idler, seconds_late + 16);
    assert_eq!(room_with_a_car().0, "public-2");
}

#[test]
fn a_private_room_is_found_by_its_code_however_typed_and_is_not_listed() {
    let relay = Relay::start();
    assert_eq!(await_close(&mut relay.join(Some(CODE)).socket).0, 4013, "a code alone makes no room");
    let _maker = open_private_room(&relay);
    assert_eq!(relay.join(Some("Ｋ３Ｘ ９ＢＱ")).await_welcome().0, CODE);
    assert_eq!(relay.json("/api/rooms/K3X9BQ"), json!({ "game": "sumo", "room": CODE }));
    assert_eq!(relay.json("/api/rooms"), json!({ "rooms": [] }));
    assert!(!relay.get("/metrics").1.contains(CODE));
    assert_eq!(relay.join(None).await_welcome().0, "public-1");
}

#[test]
fn guessing_codes_is_limited_over_sockets_and_http_together() {
    let relay = Relay::start();
    let mut owner = open_private_room(&relay);
    let status = |code: &str| relay.get(&format!("/api/rooms/{code}")).0[9..12].to_owned();
    for _ in 0..10 {
        assert_eq!(
            (status("b2b-2b2"), await_close(&mut relay.join(Some("b2b-2b2")).socket).0),
            ("404".into(), 4013)
        );
    }
    assert!((0..100).any(|_| status("b2b-2b2") == "429"));
    assert!((0..100).any(|_| await_close(&mut relay.join(Some("b2b-2b2")).socket).0 == 4014));
    owner.assert_alive();
}

#[test]
fn a_kicked_player_is_told_so_and_others_on_the_owners_address_still_get_in() {
    let relay = Relay::start();
    let mut owner = open_private_room(&relay);
    let visit = |secret: &str| {
        relay.visit::<Sumo>(JoinRequest {
            room: Some(CODE.into()),
            secret: Some(secret.into()),
            ..JoinRequest::default()
        })
    };
    let mut kicked = visit("ann");
    kicked.await_welcome();
    owner.client.moderate(OwnerAction::Kick { player: PlayerId::of_secret("ann"), bans_address: false });
    owner.flush();
    assert_eq!(await_close(&mut kicked.socket), (4012, "you have been sent out of this room".into()));
    assert_eq!(await_close(&mut visit("ann").socket).0, 4012);
    assert_eq!(visit("Cy").await_welcome().0, CODE);
}
