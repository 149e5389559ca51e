//! Which replays a relay keeps, who can reach them, and what they outlast.

use super::{fall_with_replay, fetch, listed, player, verify};
use crate::{fixtures::data_from, worlds::DataFolder};
use serde_json::{Value, json};
use std::{collections::BTreeSet, fs, path::Path, process::Command};
use warpback_core::{
    Stick,
    driver::{JoinRequest, Notice},
    math::Vec2,
};
use warpback_games::sumo::{Input, Sumo};
use warpback_harness::{Relay, binary, eventually, header, json_of};

#[test]
fn an_entry_has_a_replay_that_verifies_its_score_after_a_kill_and_from_a_backup() {
    let (data, backup, restored) = (DataFolder::new(), DataFolder::new(), DataFolder::new());
    let relay = data.relay();
    let id = fall_with_replay(&mut relay.visit(player("力士", "friends")));
    assert_eq!(listed(&relay), [Some(id.clone())]);
    let (report, board) = (verify(&relay, &id), relay.json("/api/rankings/sumo"));
    assert_eq!((&report["verified"], &report["from_start"]), (&json!(true), &json!(true)));
    let (claim, entry) = (&report["claims"][0], &board["entries"][0]);
    assert_eq!((&claim["name"], &claim["score"]), (&entry["name"], &entry["score"]));

    eventually(Ok(1), || data.sql().query_row("SELECT count(replay) FROM rankings", [], |row| row.get(0)));
    // A limit on the size of files cuts the first try short, in the middle of the build.
    let cut_short =
        format!("ulimit -f 64; '{}' backup '{}' --data '{}'", binary(), backup.path("b"), data.path(""));
    assert!(!Command::new("sh").args(["-c", &cut_short]).output().unwrap().status.success());
    json_of(&["backup", &backup.path("b"), "--data", &data.path("")]);
    drop(relay);
    assert_eq!(json_of(&["restore", &backup.path("b"), "--data", &restored.path("")])["replays"], 1);
    for relay in [data.relay(), restored.relay()] {
        assert_eq!((listed(&relay), verify(&relay, &id)), (vec![Some(id.clone())], report.clone()));
    }
    let files = Vec::from_iter(fs::read_dir(restored.path("replays")).unwrap().map(Result::unwrap));
    assert_eq!(files.len(), 2, "the replay and its build");
    for file in files {
        let original = fs::read(Path::new(&data.path("replays")).join(file.file_name())).unwrap();
        assert!(fs::read(file.path()).unwrap() == original, "{file:?}");
    }
}

#[test]
fn a_run_that_goes_on_through_a_restart_has_one_replay_from_its_start() {
    let data = DataFolder::new();
    let mut relay = data.relay();
    let mut visitor = relay.visit::<Sumo>(JoinRequest { seats: Some(1), ..player("Ann", "alone") });
    let braking = Input { stick: Stick::new(Vec2::ZERO), turbo: true };
    visitor.play_until(braking, |notice| matches!(notice, Notice::Score(1.0)).then_some(()));
    assert!(relay.interrupt().success());

    let relay = data.relay();
    visitor.reconnect(relay.socket());
    let report = verify(&relay, &fall_with_replay(&mut visitor));
    assert_eq!((&report["verified"], &report["from_start"]), (&json!(true), &json!(true)));
    assert!(report["claims"][0]["score"].as_f64().unwrap() > 1.0);
}

#[test]
fn an_unranked_run_is_reached_only_by_its_id_which_a_page_is_told_again_after_a_reload() {
    let relay = Relay::start();
    let private = JoinRequest { opens_private: true, seats: Some(2), ..player("Ann", "k3x-9bq") };
    let mut visitor = relay.visit::<Sumo>(private);
    let id = fall_with_replay(&mut visitor);
    let bytes = fetch(&relay, &id).unwrap().encode();
    assert!(id.len() == 32 && listed(&relay).is_empty() && !bytes.windows(3).any(|part| part == b"k3x"));
    for path in ["", "/", &format!("/{}", &id[1..]), "/..%2Fwarpback.sqlite", &format!("/{}", "0".repeat(32))]
    {
        assert!(relay.get(&format!("/api/replays{path}")).0.contains("404"), "{path}");
    }
    visitor.reconnect(relay.socket());
    assert_eq!(visitor.await_service(), json!({ "type": "replay", "id": id }));
}

#[test]
fn a_busy_relays_replays_share_files_and_each_is_served_after_a_restart() {
    let data = DataFolder::new();
    let mut relay = data.relay();
    json_of(&["load", &format!("http://{}/", relay.address), "sumo", "--clients", "200", "--seconds", "6"]);
    assert!(relay.interrupt().success());
    let list = json_of(&["replay", "list", "--limit", "1000", "--data", &data.path("")]);
    let is_bundled = |line: &&Value| line["file"].as_str().unwrap().ends_with(".warpbundle");
    let bundled = Vec::from_iter(list["replays"].as_array().unwrap().iter().filter(is_bundled));
    assert!(bundled.len() >= 8, "{list}");

    let relay = data.relay();
    let id_of = |line: &Value| line["id"].as_str().unwrap().to_owned();
    let files = BTreeSet::from_iter(bundled.iter().map(|line| fetch(&relay, &id_of(line)).unwrap().encode()));
    assert_eq!((files.len(), &verify(&relay, &id_of(bundled[1]))["verified"]), (bundled.len(), &json!(true)));
    fs::remove_file(bundled[0]["file"].as_str().unwrap()).unwrap();
    assert_eq!(fetch(&relay, &id_of(bundled[0])), None);
}

#[test]
fn a_build_is_served_only_in_a_sandbox() {
    let relay = Relay::start();
    let site = relay.json("/site.json");
    let builds: Vec<_> =
        site["games"].as_array().unwrap().iter().map(|game| game["build"].as_str()).collect();
    assert_eq!(Vec::from_iter(builds.iter().map(Option::is_some)), [true, false, true, true, false]);
    let (head, page) = relay.get(&format!("/api/builds/{}", builds[0].unwrap()));
    let policy = header(&head, "content-security-policy");
    assert!(policy.starts_with("sandbox allow-scripts;") && policy.contains("connect-src data:;"), "{head}");
    assert!(page.contains("data:application/wasm"));
}

#[test]
fn a_replay_whose_file_the_host_has_deleted_is_not_offered() {
    let data = DataFolder::new();
    let relay = data.relay();
    let id = fall_with_replay(&mut relay.visit(player("Rude", "friends")));
    let list =
        |name| json_of(&["replay", "list", "--name", name, "--data", &data.path("")])["replays"].clone();
    eventually(json!(id), || list("rude")[0]["id"].clone());
    assert_eq!(list("Ann"), json!([]));
    fs::remove_file(list("Rude")[0]["file"].as_str().unwrap()).unwrap();
    assert_eq!((fetch(&relay, &id), listed(&relay)), (None, vec![None]));
}

#[test]
fn a_database_of_format_seven_opens_with_its_entrys_replay() {
    let (data, id) = (data_from("format-7.sqlite"), "000102030405060708090a0b0c0d0e0f");
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/format-1.warpreplay");
    fs::create_dir(data.path("replays")).unwrap();
    fs::copy(sample, data.path(&format!("replays/1790000000-{id}-.warpreplay"))).unwrap();
    let relay = data.relay();
    assert_eq!(relay.json("/api/rankings/race?level=fixture")["entries"][0]["replay"], id);
    assert_eq!(fetch(&relay, id).unwrap().header.provenance.game, "race");
}
