//! Rooms that a site's back end makes.

use super::{guest, id_of, refusal, seat};
use crate::{
    tickets::{SECRET, ticket},
    worlds::DataFolder,
};
use serde_json::json;
use warpback_core::driver::{JoinRequest, LevelSpec, Notice};
use warpback_games::{bomber::Bomber, race::Race, snake::Arena, voxel::Voxel};
use warpback_harness::{Relay, warpback};

const NOT_INVITED: Option<u16> = Some(4020);

#[test]
fn a_made_room_keeps_its_seats_and_its_list_through_a_kill_while_it_is_empty() {
    let data = DataFolder::new();
    let start = || Relay::start_with_admin(&["--data", &data.path(""), "--ticket-secret", SECRET]);
    let wanted =
        json!({ "game": "sumo", "room": "Final", "seats": 2, "players": [id_of("Ann")], "subjects": [42] });
    assert_eq!(start().admin("POST rooms", wanted.clone()), json!({ "game": "sumo", "room": "final" }));

    let relay = start();
    assert_eq!(relay.try_admin("POST rooms", wanted).0, 409);
    assert_eq!(refusal(&relay, 1, guest("Stranger", "final")), NOT_INVITED);
    assert_eq!(refusal(&relay, 1, JoinRequest { spectate: true, ..guest("Stranger", "final") }), NOT_INVITED);
    let mut ann = seat(&relay, 1, JoinRequest { seats: Some(20), ..guest("Ann", "final") });
    let _member =
        seat(&relay, 2, JoinRequest { ticket: Some(ticket(json!({ "sub": "42" }))), ..guest("Bo", "final") });
    ann.assert_alive();
    assert_eq!(ann.client.state().unwrap().confirmed.inputs.len(), 2);
}

#[test]
fn a_made_room_has_its_turn_timer_and_a_course_that_no_visitor_can_change() {
    let relay = Relay::start_with_admin(&[]);
    let made = relay.admin("POST rooms", json!({ "game": "bomber", "turn_seconds": 77 }));
    let mut duel =
        ["Ann", "Bo"].map(|name| relay.visit::<Bomber>(guest(name, made["room"].as_str().unwrap())));
    while duel[0].client.turn_seconds_left(duel[0].now()).is_none() {
        duel.iter_mut().for_each(|player| drop(player.step(&mut |_| Default::default())));
    }
    assert!((60.0..=77.0).contains(&duel[0].client.turn_seconds_left(duel[0].now()).unwrap()));

    let games = relay.admin("GET overview", json!(null));
    let course = games["games"][2]["courses"][1].as_str().unwrap();
    relay.admin(
        "POST rooms",
        json!({ "game": "race", "room": "cup", "course": course.to_uppercase(), "reversed": true }),
    );
    let (_, source) = <Race as warpback_core::Game>::usual_level();
    let level = Some(LevelSpec { source, ..LevelSpec::default() });
    let mut driver = relay.visit::<Race>(JoinRequest { level, chooses_level: true, ..guest("Ann", "cup") });
    driver.play_until(Default::default(), |notice| {
        matches!(notice, Notice::Level { was_refused: true }).then_some(())
    });
    let spec = driver.client.level().unwrap().spec();
    assert_eq!((spec.name.as_str(), spec.is_reversed), (course, true));
}

/// The first visitor to an arena waits while the relay measures its cost, and the empty room is parked meanwhile.
#[test]
fn a_player_who_comes_just_as_a_made_room_is_parked_gets_in() {
    for delay_ms in [0, 15, 30, 45] {
        let relay = Relay::start_with_admin(&[]);
        let made = relay.admin("POST rooms", json!({ "game": "snake" }));
        std::thread::sleep(std::time::Duration::from_millis(delay_ms));
        assert_eq!(relay.visit::<Arena>(guest("Ann", made["room"].as_str().unwrap())).refusal(), None);
    }
}

#[test]
fn a_made_world_keeps_its_list_when_its_room_has_closed() {
    let data = DataFolder::new();
    let relay = data.relay_with_admin();
    let made =
        relay.admin("POST rooms", json!({ "game": "voxel", "room": "class", "players": [id_of("Ann")] }));
    drop(relay);
    data.sql().execute_batch("DELETE FROM rooms").unwrap();
    let relay = data.relay();
    let enter = |request| relay.visit::<Voxel>(request).refusal().map(|(code, _)| code);
    let with_key = JoinRequest { key: made["key"].as_str().map(String::from), ..guest("Teacher", "class") };
    assert_eq!(
        [guest("Stranger", "class"), guest("Ann", "class"), with_key].map(enter),
        [NOT_INVITED, None, None]
    );
}

#[test]
fn an_export_says_how_to_keep_a_worlds_list_and_that_works() {
    let (old, new) = (DataFolder::new(), DataFolder::new());
    let make = |data: &DataFolder| {
        let room = json!({ "game": "voxel", "room": "class", "players": [id_of("Ann")] });
        data.relay_with_admin().admin("POST rooms", room);
        data.sql().execute_batch("DELETE FROM rooms").unwrap();
    };
    make(&old);
    let file = old.path("class.world");
    let export = warpback(&["worlds", "--data", &old.path(""), "export", "class", &file]).output().unwrap();
    assert!(export.status.success());
    assert!(String::from_utf8_lossy(&export.stderr).contains("does not have the world's guest list"));

    make(&new);
    new.worlds(&["import", &file, "--replace"]);
    let relay = new.relay();
    let enter = |name| relay.visit::<Voxel>(guest(name, "class")).refusal().map(|(code, _)| code);
    assert_eq!(["Stranger", "Ann"].map(enter), [NOT_INVITED, None]);
}

#[test]
fn what_a_game_cannot_have_is_refused_and_not_adjusted() {
    let relay = Relay::start_with_admin(&[]);
    for (body, cause) in [
        (json!({ "game": "sumo", "seats": 33 }), "from 1 to 32 seats"),
        (json!({ "game": "sumo", "turn_seconds": 10 }), "has no turns"),
        (json!({ "game": "bomber", "turn_seconds": 261 }), "from 5 to 120"),
        (json!({ "game": "sumo", "course": "Oval" }), "has no such courses"),
        (json!({ "game": "race", "course": "Nowhere" }), "the courses are: "),
        (json!({ "game": "sumo", "players": [] }), "from 1 to 1000"),
        (json!({ "game": "sumo", "room": "public-7" }), "quick match"),
    ] {
        let (status, answer) = relay.try_admin("POST rooms", body);
        assert!(status == 400 && answer["error"].as_str().unwrap().contains(cause), "{answer}");
    }
}
