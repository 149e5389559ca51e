//! `warpback sim --record` and `warpback replay verify`.

use crate::worlds::DataFolder;
use serde_json::{Value, json};
use std::fs;
use warpback_core::driver::ReplayFile;
use warpback_harness::{Relay, assert_fails_with, json_of, warpback};

fn record(game: &str, path: &str) -> Value {
    json_of(&["sim", game, "--players", "2", "--seconds", "4", "--record", path])
}

#[test]
fn a_recorded_match_of_each_game_verifies_with_the_checksum_that_sim_gave() {
    let folder = DataFolder::new();
    for game in ["sumo", "snake", "race", "bomber", "voxel"] {
        let (sim, report) =
            (record(game, &folder.path(game)), json_of(&["replay", "verify", &folder.path(game)]));
        assert_eq!(
            [&report["verified"], &report["from_start"], &report["checksum"]],
            [&json!(true), &json!(true), &sim["checksum"]]
        );
        assert!(report["ticks"].as_u64().unwrap() > 1 && report["claims"][1]["seat"] == 1, "{report}");
    }
    let readable = warpback(&["replay", "verify", &folder.path("sumo")]).output().unwrap().stdout;
    assert!(String::from_utf8(readable).unwrap().contains("the start of its match"));
}

#[test]
fn a_replay_that_is_not_verified_fails_with_one_line_that_says_why() {
    let folder = DataFolder::new();
    let path = folder.path("replay");
    record("sumo", &path);
    let good = ReplayFile::decode(&fs::read(&path).unwrap()).unwrap();
    let changed = |change: fn(&mut ReplayFile)| {
        let mut file = good.clone();
        change(&mut file);
        file.encode()
    };
    for (bytes, cause) in [
        (changed(|file| file.header.claims[0].score = 999.0), "does not have the score that is claimed"),
        (changed(|file| file.header.seed += 1), "the first checkpoint that differs is at tick 60"),
        (changed(|file| file.header.provenance.rules.version = 1), "needs sumo rules 1 (fingerprint"),
        (
            changed(|file| file.header.provenance.rules.fingerprint = Some(7)),
            "(fingerprint 00000007), and this binary has sumo rules",
        ),
        (
            changed(|file| file.header.provenance.game = "judo\x1b[2J".into()),
            "there is no game called \"judo[2J\"",
        ),
        (changed(|file| file.journal.resize(9 << 20, 0)), "too large"),
        (good.encode()[..200].to_vec(), "cut short"),
        (b"\x89PNG and so on".to_vec(), "it is not a replay"),
        (Vec::new(), "it is not a replay"),
    ] {
        fs::write(&path, bytes).unwrap();
        assert_fails_with(&["replay", "verify", &path], cause);
        let output = warpback(&["replay", "verify", &path, "--json"]).output().unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert!(!output.status.success() && report["verified"] == false, "{report}");
    }
    assert_fails_with(&["replay", "verify", "missing.warpreplay"], "cannot use missing.warpreplay");
    #[cfg(unix)]
    assert_fails_with(&["replay", "verify", "/dev/zero"], "it is not a replay");
    let relay = Relay::start();
    assert_fails_with(
        &["replay", "verify", &format!("http://{}/api/replays/f0", relay.address)],
        "no such replay",
    );
}
