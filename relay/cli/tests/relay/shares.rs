//! One address, or a few, cannot take what everyone else needs.

use crate::{admin::guest, worlds::DataFolder};
use serde_json::Value;
use std::{thread::sleep, time::Duration};
use warpback_core::{
    Game,
    driver::{JoinRequest, LevelSpec, NewMatch, Notice},
};
use warpback_games::{bomber::Bomber, race::Race, snake::Arena, sumo::Sumo, voxel::Voxel};
use warpback_harness::{Relay, Visitor, await_close, eventually, exchange, send_signal, status};

const BUSY: u16 = 1013;
const OVER_SHARE: u16 = 4024;

/// Has the visitor at 127.0.1.`address` ask for a room. Returns them if they get in, and otherwise the close code.
fn enter<G: Game>(relay: &Relay, address: u8, request: JoinRequest) -> Result<Visitor<G>, u16> {
    let mut visitor = relay.visit_on(relay.tcp_from(address), request);
    visitor.refusal().map_or(Ok(visitor), |(code, _)| Err(code))
}

/// Opens named rooms from one address until it is refused. Returns those who are in them, and the close code.
fn grab<G: Game>(relay: &Relay, address: u8) -> (Vec<Visitor<G>>, u16) {
    let mut inside = Vec::new();
    loop {
        match enter(relay, address, guest("Rude", &format!("room {address} {}", inside.len()))) {
            Ok(visitor) => inside.push(visitor),
            Err(code) => return (inside, code),
        }
    }
}

#[test]
fn an_address_gets_few_arenas_even_after_a_restart_and_still_gets_cheap_rooms() {
    let data = DataFolder::new();
    let start = || Relay::start_with(&["--data", &data.path(""), "--max-cpu-per-address", "1"]);
    let mut relay = start();
    let (arenas, code) = grab::<Arena>(&relay, 1);
    assert_eq!((arenas.len(), code), (1, OVER_SHARE));
    relay.interrupt();

    let relay = start();
    assert_eq!(enter::<Arena>(&relay, 1, guest("Rude", "another")).err(), Some(OVER_SHARE));
    assert!(enter::<Bomber>(&relay, 1, guest("Rude", "cheap")).is_ok());
    assert!(enter::<Arena>(&relay, 1, JoinRequest::default()).is_ok());
    assert!(enter::<Arena>(&relay, 2, guest("Ann", "honest")).is_ok());
}

#[test]
fn a_classroom_on_one_address_gets_a_room_each_an_arena_and_worlds() {
    let relay = Relay::start();
    let pupil = |number: usize, room: &str| guest(&format!("pupil {number}"), room);
    let rooms: Vec<_> =
        (0..35).map(|it| enter::<Sumo>(&relay, 1, pupil(it, &format!("desk {it}")))).collect();
    let worlds: Vec<_> =
        (0..8).map(|it| enter::<Voxel>(&relay, 1, pupil(it, &format!("group {it}")))).collect();
    let arena: Vec<_> = (0..35).map(|it| enter::<Arena>(&relay, 1, pupil(it, "class"))).collect();
    assert!(
        rooms.iter().all(Result::is_ok)
            && worlds.iter().all(Result::is_ok)
            && arena.iter().all(Result::is_ok)
    );
}

#[test]
fn many_addresses_leave_a_reserve_for_quick_match_and_for_a_room_that_is_parked() {
    let relay = Relay::start_with(&["--max-rooms", "30", "--max-rooms-per-address", "20"]);
    let mut owner =
        enter::<Sumo>(&relay, 99, JoinRequest { opens_private: true, ..guest("Ann", "k3x-9bq") }).unwrap();
    owner.client.leave();
    owner.flush();
    eventually(0.0, || relay.metric(r#"rooms{game="sumo"}"#));

    let grabbed: Vec<_> = (1..=7).map(|address| grab::<Bomber>(&relay, address)).collect();
    let counts: Vec<_> = grabbed.iter().map(|(rooms, code)| (rooms.len(), *code)).collect();
    let small = (2, OVER_SHARE);
    assert_eq!(counts, [(18, OVER_SHARE), small, small, small, small, (1, BUSY), (0, BUSY)]);
    assert!(enter::<Sumo>(&relay, 98, JoinRequest::default()).is_ok());
    assert!(enter::<Sumo>(&relay, 99, guest("Ann", "k3x-9bq")).is_ok());
}

#[test]
fn an_address_that_makes_and_locks_worlds_without_end_only_replaces_its_own() {
    let data = DataFolder::new();
    let start = || Relay::start_with(&["--data", &data.path(""), "--max-worlds-per-address", "3"]);
    let make = |relay: &Relay, address, name: &str| {
        let mut maker = enter::<Voxel>(relay, address, guest(name, name))?;
        maker.client.lock(true);
        maker.play_until(Default::default(), |it| {
            matches!(it, Notice::Access(it) if it.is_locked).then_some(())
        });
        maker.client.leave();
        maker.flush();
        eventually(0.0, || relay.metric(r#"rooms{game="voxel"}"#));
        Ok::<_, u16>(())
    };
    let mut relay = start();
    make(&relay, 2, "honest").unwrap();
    (0..5).for_each(|number| make(&relay, 1, &format!("rude {number}")).unwrap());
    relay.interrupt();
    assert_eq!(data.names().len(), 4);

    // Worlds that have been built in never give way, so now there is none to replace.
    data.sql().execute_batch("UPDATE worlds SET changed_at = 1 WHERE name != 'honest'").unwrap();
    let relay = start();
    assert_eq!([make(&relay, 1, "more"), make(&relay, 3, "newcomer")], [Err(4009), Ok(())]);
    assert!(data.names().contains(&"honest".into()));
}

fn get_from(relay: &Relay, address: u8, path: &str) -> u16 {
    status(&exchange(relay.tcp_from(address), &format!("GET {path}"), "accept: */*", "").0)
}

#[test]
fn an_address_that_asks_for_rankings_without_end_is_refused_and_can_still_load_pages_and_play() {
    let relay = Relay::start();
    let answered = (0..50_000).take_while(|_| get_from(&relay, 1, "/api/rankings/sumo") == 200).count();
    assert!((2000..50_000).contains(&answered), "{answered} requests were answered");
    assert_eq!(get_from(&relay, 2, "/api/rankings/sumo"), 200);
    assert!(["/", "/admin", "/healthz"].repeat(20).iter().all(|path| get_from(&relay, 1, path) == 200));
    assert!(enter::<Sumo>(&relay, 1, JoinRequest::default()).is_ok());
}

#[test]
fn an_address_gets_only_its_share_of_time_for_qr_codes_and_courses() {
    let relay = Relay::start();
    let qr = format!("/qr?text={}", "x".repeat(1024));
    let use_share_up =
        || assert!((0..9000).any(|_| get_from(&relay, 1, &qr) == 429), "it made QR codes without end");
    use_share_up();
    assert_eq!(get_from(&relay, 2, &qr), 200);

    let with_course = |room: &str, length: usize| {
        let side = format!("1{}1\n", "0".repeat(length - 2)).repeat(3);
        let drawing = format!("{0}\n{side}{0}\n", "1".repeat(length));
        let source = warpback_course::import(drawing.as_bytes()).unwrap().source;
        let level = Some(LevelSpec { source, ..LevelSpec::default() });
        JoinRequest { level, chooses_level: true, ..guest("Ann", room) }
    };
    // The share refills within 50 ms, so nothing slow may come between using it up and asking, and a try may still miss.
    let refusal = (8..28).find_map(|length| {
        let request = with_course(&format!("track {length}"), length);
        use_share_up();
        enter::<Race>(&relay, 1, request).err()
    });
    assert_eq!(refusal, Some(OVER_SHARE));
    let _owner = enter::<Race>(&relay, 2, with_course("open", 28)).unwrap();
    assert!(
        (29..33).all(|length| enter::<Race>(&relay, 1, with_course("open", length)).is_ok()),
        "a room that is open is in nobody's share"
    );
    assert!(enter::<Race>(&relay, 1, JoinRequest::default()).is_ok());
}

#[test]
fn a_room_that_is_opened_small_grows_for_the_regulars_unless_they_agree_on_its_size() {
    let relay = Relay::start();
    let sized = |name, room, seats| JoinRequest { seats: Some(seats), ..guest(name, room) };
    let mut squatter = enter::<Sumo>(&relay, 1, sized("Rude", "regulars", 1)).unwrap();
    for _ in 0..20 {
        squatter.step(&mut |_| warpback_games::sumo::Input { turbo: true, ..Default::default() });
    }
    let _regulars = [2, 3].map(|address| enter::<Sumo>(&relay, address, guest("Ann", "regulars")).unwrap());
    assert_eq!(await_close(&mut squatter.socket), (1001, "the room is starting again".into()));
    squatter.reconnect(relay.socket());
    squatter.play_until(Default::default(), |it| {
        matches!(it, Notice::NewMatch(NewMatch::Enlarged)).then_some(())
    });
    eventually((3.into(), 8.into()), || {
        let room = &relay.json("/api/rooms")["rooms"][0];
        (room["players"].clone(), room["seats"].clone())
    });

    assert_eq!(
        relay.json("/api/rankings/sumo")["entries"],
        serde_json::json!([]),
        "a run in a room of one is not ranked"
    );

    let _duel = [(1, "Cy"), (2, "Di")]
        .map(|(address, name)| enter::<Sumo>(&relay, address, sized(name, "duel", 2)).unwrap());
    assert_eq!(enter::<Sumo>(&relay, 3, guest("Ed", "duel")).err(), Some(4004));
}

#[test]
fn on_a_full_relay_a_player_whose_link_dropped_gets_back_and_nobody_else_does() {
    let relay = Relay::start_with(&["--max-clients", "2"]);
    let (_stays, mut drops) = (
        enter::<Sumo>(&relay, 1, guest("Ann", "den")),
        enter::<Sumo>(&relay, 2, guest("Bo", "den")).unwrap(),
    );
    let seat = drops.client.seat();
    drops.socket.get_mut().shutdown(std::net::Shutdown::Both).unwrap();
    eventually(1.0, || relay.metric(r#"clients{game="sumo"}"#));
    let _newcomer = enter::<Sumo>(&relay, 3, guest("Cy", "den")).unwrap();

    let forged = JoinRequest { token: Some("made up".into()), ..guest("Di", "den") };
    assert_eq!(
        [forged, guest("Di", "new")].map(|request| enter::<Sumo>(&relay, 4, request).err()),
        [Some(BUSY); 2]
    );
    drops.reconnect(relay.socket_on(relay.tcp_from(2)));
    assert_eq!((drops.refusal(), drops.client.seat()), (None, seat));
    drops.assert_alive();
}

#[test]
fn behind_a_proxy_that_is_not_trusted_visitors_are_still_limited_apart_and_the_host_is_warned() {
    let relay = Relay::start_with_admin(&["--max-clients-per-address", "1"]);
    let mut visitors = ["192.0.2.1", "192.0.2.1", "192.0.2.2"].map(|address| {
        let mut visitor = relay.visit_through_proxy::<Sumo>(address, JoinRequest::default());
        (visitor.refusal().map(|(code, _)| code), visitor)
    });
    assert_eq!(visitors.each_mut().map(|(code, _)| *code), [None, Some(BUSY), None]);
    assert_eq!(relay.admin("GET players", Value::Null)["players"][0]["address"], "127.0.0.1");
    assert_eq!(relay.admin("GET overview", Value::Null)["relays"][0]["problems"][0], "unknown_proxy");
    eventually(true, || relay.log().contains("add that to trusted_proxies"));

    let guess = |number| {
        status(
            &exchange(
                relay.tcp(),
                "GET /api/rooms/k3x-9bq",
                &format!("x-forwarded-for: 192.0.2.{number}"),
                "",
            )
            .0,
        )
    };
    assert!((0..200).filter(|_| guess(1) == 429).count() > 100 && guess(2) == 404);
    assert!((3..200).any(|number| guess(number) == 429), "made-up addresses give guesses without end");
}

/// Stops a relay for most of the time, as a machine that is too slow or too busy would, until it says that it is behind.
pub fn put_behind(relay: &Relay) {
    eventually(true, || {
        for _ in 0..5 {
            send_signal(&relay.process, "STOP");
            sleep(Duration::from_millis(400));
            send_signal(&relay.process, "CONT");
        }
        relay.metric("behind") > 0.0
    });
}

#[test]
fn a_relay_that_falls_behind_says_so_and_refuses_new_arenas_until_it_has_caught_up() {
    let relay = Relay::start();
    put_behind(&relay);
    assert!(relay.get("/healthz").1.starts_with("behind: "));
    assert_eq!(enter::<Arena>(&relay, 1, guest("Ann", "arena")).err(), Some(BUSY));
    assert!(enter::<Sumo>(&relay, 1, JoinRequest::default()).is_ok());
    eventually("ok\n".to_owned(), || relay.get("/healthz").1);
    assert!(enter::<Arena>(&relay, 1, guest("Ann", "arena")).is_ok());
    assert!(relay.log().contains("behind, so it refuses") && relay.log().contains("has caught up"));
}
