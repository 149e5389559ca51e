//! The leaderboards, and the data folder that stores them.

use std::{fs, path::Path};
use warpback_core::{
    Stick,
    driver::{JoinRequest, Notice},
    math::Vec2,
};
use warpback_games::{
    snake::Arena,
    sumo::{Input, Sumo},
};
use warpback_harness::{Relay, assert_fails_with, eventually, json_of};

/// Starts a relay with this data folder.
pub fn relay_on(folder: &Path) -> Relay {
    Relay::start_with(&["--data", folder.to_str().unwrap()])
}

/// Plays one run of sumo in a room of its own, by rolling off the platform. Returns the score.
pub fn fall(relay: &Relay, name: &str, seats: Option<u16>) -> f64 {
    let request = JoinRequest { name: name.into(), room: Some(name.into()), seats, ..JoinRequest::default() };
    relay.visit::<Sumo>(request).play_until(Input { stick: Stick::new(Vec2::X), turbo: true }, |notice| {
        match notice {
            Notice::GameOver(standing) => Some(standing.score),
            _ => None,
        }
    })
}

/// Returns the names on a game's leaderboard, best first.
pub fn ranked_names(relay: &Relay, game: &str) -> Vec<String> {
    let board = relay.json(&format!("/api/rankings/{game}"));
    board["entries"].as_array().unwrap().iter().map(|entry| entry["name"].as_str().unwrap().into()).collect()
}

#[test]
fn rankings_hold_people_in_usual_rooms_and_survive_a_stop_or_a_kill() {
    let folder = tempfile::tempdir().unwrap();
    let (data, mut relay) = (folder.path(), relay_on(folder.path()));
    fall(&relay, "Hermit", Some(1));
    let score = fall(&relay, "<b>力士</b>", None);
    eventually(vec!["<b>力士</b>".to_owned()], || ranked_names(&relay, "sumo"));
    let board = relay.json("/api/rankings/sumo");
    assert!((board["entries"][0]["score"].as_f64().unwrap() - score).abs() < 1e-9);
    assert_eq!((&board["entries"][0]["rank"], &board["scoring"]), (&1.into(), &1.into()));
    assert!(relay.get("/api/rankings/judo").0.contains("404"));

    let mut playing = relay.visit::<Arena>(JoinRequest { name: "Mid-game".into(), ..JoinRequest::default() });
    playing.play_until(Default::default(), |notice| matches!(notice, Notice::Score(_)).then_some(()));
    assert!(relay.interrupt().success());
    let relay = relay_on(data);
    assert_eq!(
        (relay.json("/api/rankings/sumo"), ranked_names(&relay, "snake")),
        (board, vec!["Mid-game".into()])
    );

    fall(&relay, "Bo", None);
    let file = rusqlite::Connection::open(data.join("warpback.sqlite")).unwrap();
    eventually(3, || file.query_row("SELECT count(*) FROM rankings", [], |row| row.get(0)).unwrap());
    drop(relay);
    assert_eq!(ranked_names(&relay_on(data), "sumo").len(), 2);
}

#[test]
fn a_file_that_cannot_be_used_gets_one_line_and_is_left_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("warpback.sqlite");
    assert!(relay_on(folder.path()).interrupt().success());
    let good = fs::read(&path).unwrap();
    let after = |sql: &str| {
        fs::write(&path, &good).unwrap();
        rusqlite::Connection::open(&path).unwrap().execute_batch(sql).unwrap();
        fs::read(&path).unwrap()
    };
    for (contents, cause) in [
        (after("PRAGMA user_version = 4"), "from a newer release"),
        (after("PRAGMA application_id = 0; PRAGMA user_version = 0"), "another program's"),
        (after("DROP TABLE rankings"), "damaged"),
        (b"x".to_vec(), "damaged"),
        (b"my notes\n".repeat(200), "damaged"),
        (good[..good.len() / 2].to_vec(), "damaged"),
        ([&good[..4096], &vec![0x55; good.len() - 4096]].concat(), "damaged"),
        // A write version that SQLite does not know makes a file read-only, even for root.
        ([&good[..18], &[3], &good[19..]].concat(), "cannot be written"),
    ] {
        fs::write(&path, &contents).unwrap();
        assert_fails_with(&["--listen", "127.0.0.1:0", "--data", folder.path().to_str().unwrap()], cause);
        assert_eq!(fs::read(&path).unwrap(), contents, "{cause}");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2, "only relay.lock is beside it");
    }
    assert_fails_with(&["--listen", "127.0.0.1:0", "--data", path.to_str().unwrap()], "as the data folder");
}

#[test]
fn a_removed_entry_leaves_a_running_relay_and_does_not_come_back() {
    let folder = tempfile::tempdir().unwrap();
    let (data, mut relay) = (folder.path().to_str().unwrap(), relay_on(folder.path()));
    let stored =
        || json_of(&["rankings", "list", "sumo", "--data", data])["entries"].as_array().unwrap().len();
    fall(&relay, "Rüde", None);
    eventually(1, stored);
    assert_fails_with(&["rankings", "remove", "sumo", "Nobody", "--data", data], "\"Nobody\" has no entry");
    assert_fails_with(
        &["rankings", "list", "voxel", "--data", data],
        "the ranked games are: sumo, snake, race",
    );
    let removed = json_of(&["rankings", "remove", "sumo", "Ru\u{308}de", "--data", data]);
    assert_eq!(removed["entries"][0]["name"], "Rüde");
    eventually(0, || ranked_names(&relay, "sumo").len());

    fall(&relay, "Kind", None);
    assert!(relay.interrupt().success());
    assert_eq!(ranked_names(&relay_on(folder.path()), "sumo"), ["Kind"]);
}
