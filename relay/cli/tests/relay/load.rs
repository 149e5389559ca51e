//! `warpback load`, and how `/metrics` counts its clients.

use serde_json::Value;
use std::process::Stdio;
use tokio_tungstenite::tungstenite::Message;
use warpback_harness::{Relay, assert_fails_with, eventually, json_of, warpback};

#[test]
fn load_plays_every_game_and_the_metrics_count_it() {
    let data = tempfile::tempdir().unwrap();
    let mut relay = Relay::start_with(&["--data", data.path().to_str().unwrap()]);
    for (game, rooms) in [("sumo", 3.0), ("snake", 1.0), ("race", 3.0), ("bomber", 10.0), ("voxel", 1.0)] {
        let url = format!("http://{}/", relay.address);
        let report = json_of(&["load", &url, game, "--clients", "20", "--seconds", "2", "--verify", "5"]);
        let counts =
            ["connected", "dropped", "verifying", "desyncs"].map(|key| report[key].as_u64().unwrap());
        // In voxel and bomber every client runs the game, whatever `--verify` says: it cannot walk without the land, or
        // choose a move without the board.
        assert_eq!(counts, [20, 0, if ["voxel", "bomber"].contains(&game) { 20 } else { 5 }, 0], "{report}");
        assert!(report["tick_hz"].as_f64().unwrap() > 0.0 || game == "bomber", "{report}");
        for key in ["down_bytes_per_client_s", "up_bytes_per_client_s"] {
            assert!(report[key].as_f64().unwrap() > 0.0, "{report}");
        }

        let of_game = |name: &str| relay.metric(&format!("{name}{{game=\"{game}\"}}"));
        assert_eq!((of_game("rooms"), of_game("desyncs_total")), (rooms, 0.0));
        assert_eq!(of_game("tick_hz") > 0.0, game != "bomber", "turns have no rate");
        for name in ["ticks_total", "tick_seconds_sum", "sent_bytes_total", "received_bytes_total"] {
            assert!(of_game(name) > 0.0, "{name}");
        }
        assert!(of_game("warps_total") >= 0.0);
    }
    relay.interrupt();
    let file = rusqlite::Connection::open(data.path().join("warpback.sqlite")).unwrap();
    assert_eq!(file.query_row("SELECT count(*) FROM rankings", [], |row| row.get(0)), Ok(0));
}

#[test]
fn load_reports_and_then_fails_when_its_clients_are_dropped() {
    let mut relay = Relay::start();
    let mut load =
        warpback(&["load", &format!("http://{}", relay.address), "sumo", "--clients", "1", "--json"]);
    let load = load.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    eventually(true, || relay.metric("tick_hz{game=\"sumo\"}") > 0.0);
    relay.interrupt();
    let output = load.wait_with_output().unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["dropped"], 1);
    assert!(!output.status.success() && String::from_utf8(output.stderr).unwrap().contains("1 dropped"));
}

#[test]
fn the_metrics_count_clients_desyncs_and_drops() {
    let relay = Relay::start();
    let mut visitor = relay.join(None);
    visitor.await_welcome();
    eventually(1.0, || relay.metric("clients{game=\"sumo\"}"));
    visitor.client.receive(&[0xff], 0.0);
    visitor.flush();
    eventually(1.0, || relay.metric("desyncs_total{game=\"sumo\"}"));
    visitor.socket.send(Message::text("?")).unwrap();
    eventually(1.0, || relay.metric("drops_total{reason=\"Malformed\"}"));
    eventually(0.0, || relay.metric("clients{game=\"sumo\"}"));
}

#[test]
fn load_says_why_it_cannot_start() {
    let mut relay = Relay::start();
    assert_fails_with(&["load", &relay.address, "sumo"], "give its http address");
    assert_fails_with(
        &["load", &format!("http://{}/nowhere", relay.address), "sumo", "--clients", "2"],
        "404",
    );
    relay.interrupt();
    assert_fails_with(
        &["load", &format!("http://{}", relay.address), "sumo", "--clients", "2"],
        "no client could play",
    );
}
