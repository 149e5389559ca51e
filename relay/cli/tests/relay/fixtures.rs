//! Data and settings that earlier releases stored still open with nothing lost. A fixture is never changed: a new
//! format gets a new fixture beside it.

use crate::worlds::{DataFolder, VoxelVisitor, enter_world};
use serde_json::{Value, json};
use std::{fs, net::TcpStream};
use warpback_core::{driver::JoinRequest, math::IVec3};
use warpback_games::{sumo::Sumo, voxel::Block};
use warpback_harness::{Relay, eventually, warpback};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures");

/// Returns a data folder whose database is a copy of the fixture.
pub fn data_from(fixture: &str) -> DataFolder {
    let data = DataFolder::new();
    fs::copy(format!("{FOLDER}/{fixture}"), data.path("warpback.sqlite")).unwrap();
    data
}

#[test]
fn a_database_of_format_two_opens_with_its_rankings_and_its_world() {
    assert_has_fixture_data(&data_from("format-2.sqlite").relay());
}

#[test]
fn a_database_of_format_three_opens_with_those_too() {
    assert_has_fixture_data(&data_from("format-3.sqlite").relay());
}

#[test]
fn a_database_of_format_four_opens_with_those_a_players_entry_and_a_waiting_result() {
    let data = data_from("format-4.sqlite");
    let relay = data.relay();
    assert_has_fixture_data(&relay);
    let entry = &relay.json("/api/rankings/race?level=fixture")["entries"][0];
    assert_eq!((&entry["player"], &entry["name"]), (&json!("t-000102030405060708090a0b"), &json!("Di")));
    assert_eq!(
        data.sql().query_row("SELECT id FROM deliveries", [], |row| row.get(0)),
        Ok("match_1".to_owned())
    );
}

#[test]
fn a_database_of_format_five_opens_with_those_and_a_room_that_was_in_play() {
    let data = data_from("format-5.sqlite");
    let relay = data.relay();
    assert_has_fixture_data(&relay);
    eventually(json!(2), || relay.json("/api/rooms")["rooms"][0]["players"].clone());
}

#[test]
fn a_database_of_format_six_opens_with_those_a_ban_a_report_the_log_and_a_worlds_history() {
    let data = data_from("format-6.sqlite");
    // Reports and history expire, so they are made a day old.
    let ago = "(SELECT unixepoch() - 86400)";
    let renew = format!(
        "UPDATE moderation SET body = json_set(body, '$.at', {ago}, '$.until', {ago} + 999999);
         UPDATE world_versions SET at = 1000 * {ago}, until = 1000 * {ago}"
    );
    data.sql().execute_batch(&renew).unwrap();
    let relay = data.relay_with_admin();
    assert_has_fixture_data(&relay);
    let first = |list: &str| relay.admin(&format!("GET {list}"), Value::Null)[list][0].clone();
    assert_eq!(
        [&first("bans")["address"], &first("reports")["chat"][0]["text"], &first("log")["action"]],
        ["192.0.2.0/24", "rude words", "ban"]
    );
    relay.admin("POST restores", json!({ "game": "voxel", "room": "castle", "at": 0 }));
    let parts = data.sql().query_row("SELECT count(*) FROM world_parts", [], |row| row.get(0));
    assert_eq!(parts, Ok(1), "only the seed is left");
}

fn assert_has_fixture_data(relay: &Relay) {
    let entry = |rank, name, score, tally| json!({ "rank": rank, "player": null, "name": name, "score": score, "tally": tally, "at": 1_790_000_000, "replay": null });
    for (game, entries) in [
        ("sumo", json!([entry(1, "力士", 61.5, 4), entry(2, "Ann", 12.25, 0)])),
        ("snake", json!([entry(1, "Bo 🐍", 840.0, 7)])),
        ("race", json!([entry(1, "Cy", 31.125, 3), entry(2, "Ann", 40.5, 2)])),
    ] {
        assert_eq!(relay.json(&format!("/api/rankings/{game}"))["entries"], entries);
    }
    let (visitor, access) = enter_world(relay, "castle", Some("opensesame"));
    assert_eq!((visitor.block(IVec3::ZERO), access.is_owner, access.is_locked), (Block::Lantern, true, true));
}

#[test]
fn the_first_settings_file_keeps_its_meaning() {
    let data = DataFolder::new();
    fs::copy(format!("{FOLDER}/settings-1.toml"), data.path("warpback.toml")).unwrap();
    fs::create_dir(data.path("tracks")).unwrap();
    fs::copy(format!("{FOLDER}/../course/files/bean.png"), data.path("tracks/Bean.png")).unwrap();
    let mut relay = Relay::start_from(&mut warpback(&["--config", &data.path("warpback.toml")]));
    let ((head, page), site) = (relay.get("/games/"), relay.json("/games/site.json"));
    assert!(
        head.contains("frame-ancestors 'self' https://blog.example")
            && page.contains("https://games.example/games/")
    );
    let games: Vec<_> = site["games"].as_array().unwrap().iter().map(|game| &game["name"]).collect();
    assert_eq!((&site["title"], games), (&json!("みんなの arcade"), vec![&json!("race"), &json!("sumo")]));
    assert!(
        site["games"][0]["levels"].to_string().contains("Bean")
            && fs::exists(data.path("kept/warpback.sqlite")).unwrap()
    );

    relay.address += "/games";
    let address = relay.address.replace("/games", "");
    let join = |room: &str| {
        let request = JoinRequest { room: Some(room.into()), ..JoinRequest::default() };
        let mut visitor = relay.visit_on::<Sumo>(TcpStream::connect(&address).unwrap(), request);
        let answer = visitor.socket.read().unwrap();
        (answer.into_text().unwrap_or_default().to_string(), visitor)
    };
    let (_first, second, _third, fourth) = (join("a"), join("b"), join("a"), join("a"));
    assert!(second.0.contains("all the rooms") && fourth.0.contains("all the clients"));
}
