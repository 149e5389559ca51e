//! The leaderboards, and the data folder that stores them.

use std::{fs, path::Path};
use warpback_core::{
    Stick,
    driver::{JoinRequest, Notice, PlayerId},
    math::Vec2,
};
use warpback_games::sumo::{Input, Sumo};
use warpback_harness::{Relay, assert_fails_with, eventually, json_of};

/// Starts a relay with this data folder.
pub fn relay_on(folder: &Path) -> Relay {
    Relay::start_with(&["--data", folder.to_str().unwrap()])
}

/// Plays one run of sumo in a room of its own, by rolling off the platform. The name is also the player's secret. Returns the score.
pub fn fall(relay: &Relay, name: &str, seats: Option<u16>) -> f64 {
    let request = JoinRequest {
        name: name.into(),
        room: Some(name.into()),
        secret: Some(name.into()),
        seats,
        ..JoinRequest::default()
    };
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

    assert!(relay.interrupt().success());
    let relay = relay_on(data);
    assert_eq!(relay.json("/api/rankings/sumo"), board);

    fall(&relay, "Bo", None);
    let file = rusqlite::Connection::open(data.join("warpback.sqlite")).unwrap();
    eventually(2, || file.query_row("SELECT count(*) FROM rankings", [], |row| row.get(0)).unwrap());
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
        (after("PRAGMA user_version = 9"), "from a newer release"),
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
        assert_eq!(
            fs::read_dir(&folder).unwrap().count(),
            3,
            "only relay.lock and admin-token are beside it"
        );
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

#[test]
fn idle_sockets_take_no_place_and_a_busy_crowd_at_one_address_hides_no_honest_score() {
    let folder = tempfile::tempdir().unwrap();
    let relay = relay_on(folder.path());
    fall(&relay, "Honest", None);
    let visit = |name: &str, number| {
        let request = JoinRequest {
            name: name.into(),
            room: Some(format!("{name} {number}")),
            ..JoinRequest::default()
        };
        relay.visit_on::<Sumo>(relay.tcp_from(1), request)
    };
    let mut idle: Vec<_> = (0..8).map(|number| visit("Idle", number)).collect();
    let mut busy: Vec<_> = (0..32).map(|number| visit("Busy", number)).collect();
    let honest = relay.json("/api/rankings/sumo")["entries"][0]["score"].as_f64().unwrap();
    for _ in 0..((honest + 3.0) * 20.0) as u32 {
        for visitor in &mut idle {
            visitor.step(&mut |_| Input::default());
        }
        for visitor in &mut busy {
            visitor.step(&mut |_| Input { turbo: true, ..Input::default() });
        }
    }
    for visitor in idle.iter_mut().chain(&mut busy) {
        visitor.client.leave();
        visitor.flush();
    }
    let data = folder.path().to_str().unwrap();
    eventually(33, || {
        json_of(&["rankings", "list", "--all", "--data", data])["entries"].as_array().unwrap().len()
    });
    let names = ranked_names(&relay, "sumo");
    assert_eq!((names.len(), names.iter().filter(|name| *name == "Busy").count()), (30, 29));
    assert!(names.contains(&"Honest".into()));

    let all = json_of(&["rankings", "list", "--all", "--data", data]);
    let [best, last] = [0, 32].map(|index| all["entries"][index]["player"].as_str().unwrap().to_owned());
    let own_rank =
        |player: &str| relay.json(&format!("/api/rankings/sumo?player={player}"))["own"]["rank"].as_u64();
    assert_eq!([own_rank(&last), own_rank(&PlayerId::of_secret("nobody").text())], [Some(33), None]);
    json_of(&["rankings", "remove", "sumo", &best, "--data", data]);
    eventually((Some(32), 30), || (own_rank(&last), ranked_names(&relay, "sumo").len()));
    json_of(&["rankings", "remove", "sumo", "Busy", "--data", data]);
    eventually(vec!["Honest".to_owned()], || ranked_names(&relay, "sumo"));
}
