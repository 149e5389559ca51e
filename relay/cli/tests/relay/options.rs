//! A room's options in the relay: who may choose them, and where they are listed and kept.

use crate::{admin::guest, fixtures::data_from, worlds::DataFolder};
use serde_json::json;
use warpback_core::{
    Game,
    driver::{JoinRequest, Notice},
};
use warpback_games::{race::Race, sumo::Sumo, voxel::Voxel};
use warpback_harness::{Relay, Visitor, await_close, eventually};

fn asking(options: &str, room: &str) -> JoinRequest {
    JoinRequest { options: options.into(), ..guest("Ann", room) }
}

/// Returns the options that a visitor is next told of.
fn told<G: Game>(visitor: &mut Visitor<G>) -> String {
    visitor.play_until(Default::default(), |notice| match notice {
        Notice::Options { options, .. } => Some(options),
        _ => None,
    })
}

#[test]
fn the_first_visitor_chooses_the_options_of_a_named_room_and_the_list_shows_them() {
    let relay = Relay::start();
    let mut first = relay.visit::<Race>(asking("Bots = No, laps=5", "cup"));
    assert_eq!(told(&mut first), "laps=5&bots=off");
    let mut second = relay.visit::<Race>(JoinRequest { options: "laps=1".into(), ..guest("Bo", "cup") });
    assert_eq!(told(&mut second), "laps=5&bots=off");
    eventually(json!("laps=5&bots=off"), || relay.json("/api/rooms")["rooms"][0]["options"].clone());
}

#[test]
fn quick_match_has_the_defaults_whatever_is_asked() {
    let relay = Relay::start();
    let mut visitor = relay.visit::<Sumo>(JoinRequest { options: "bots=off".into(), ..Default::default() });
    assert_eq!(told(&mut visitor), "");
}

#[test]
fn no_room_is_made_with_options_that_the_game_does_not_have() {
    let relay = Relay::start();
    for (options, cause) in [("laps=10", "from 1 to 9"), ("rain=on", "rain")] {
        let (code, reason) = relay.visit::<Race>(asking(options, "cup")).refusal().unwrap();
        assert!(code == 4021 && reason.contains(cause), "{code} {reason}");
    }
    assert_eq!(relay.json("/api/rooms")["rooms"], json!([]));
}

#[test]
fn a_back_end_gives_options_as_an_object_or_a_query_and_they_outlast_a_kill() {
    let data = DataFolder::new();
    let relay = data.relay_with_admin();
    let ways = [("a", json!({ "laps": 5, "bots": false })), ("b", json!("bots=off&laps=5"))];
    for (room, options) in &ways {
        relay.admin("POST rooms", json!({ "game": "race", "room": room, "options": options }));
    }
    for (options, cause) in [(json!({ "laps": 0 }), "from 1 to 9"), (json!(5), "as an object")] {
        let (status, answer) = relay.try_admin("POST rooms", json!({ "game": "race", "options": options }));
        assert!(status == 400 && answer["error"].as_str().unwrap().contains(cause), "{answer}");
    }
    drop(relay);

    let relay = data.relay();
    for (room, _) in ways {
        assert_eq!(told(&mut relay.visit::<Race>(asking("laps=1", room))), "laps=5&bots=off");
    }
}

#[test]
fn a_database_of_format_eight_opens_with_its_worlds_options() {
    let data = data_from("format-8.sqlite");
    assert_eq!(told(&mut data.relay().visit::<Voxel>(guest("Ann", "castle"))), "zombies=off");
}

#[test]
fn the_owner_of_a_world_from_before_options_changes_them_and_the_world_keeps_them() {
    let data = data_from("format-3.sqlite");
    let mut relay = data.relay();
    let mut owner = relay
        .visit::<Voxel>(JoinRequest { key: Some("opensesame".into()), ..asking("zombies=off", "castle") });
    assert_eq!(told(&mut owner), "");
    owner.client.set_options("zombies=off".into());
    owner.flush();
    await_close(&mut owner.socket);
    assert_eq!(told(&mut relay.visit::<Voxel>(guest("Bo", "castle"))), "zombies=off");

    assert!(relay.interrupt().success());
    data.sql().execute_batch("DELETE FROM rooms").unwrap();
    assert_eq!(told(&mut data.relay().visit::<Voxel>(guest("Cy", "castle"))), "zombies=off");
}
