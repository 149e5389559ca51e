//! The command line's error messages, `warpback sim` and `warpback export`.

use serde_json::Value;
use warpback_harness::{Relay, assert_fails_with, binary, json_of};

#[test]
fn an_error_is_one_clear_line() {
    let relay = Relay::start();
    assert_fails_with(&["serve", "--listen", &relay.address], "the port is in use");
    assert_fails_with(&["--listen", "8080"], "give a host and a port");
    assert_fails_with(&["sim", "judo"], "no game called \"judo\"; the games are: sumo");
    assert_fails_with(&["sim", "sumo", "--players", "33"], "players must be from 1 to 32");
    assert_fails_with(&["sim", "sumo", "--rtt", "fast"], "invalid value 'fast' for '--rtt <MS>'");
    assert_fails_with(&["export", "site", "--relay", "games.example"], "not an http address");
    assert_fails_with(&["export", &binary()], "cannot write");
}

#[test]
fn sim_reports_the_documented_keys() {
    let report = json_of(&[
        "sim",
        "sumo",
        "--players",
        "3",
        "--rtt",
        "80",
        "--jitter",
        "5",
        "--seconds",
        "5",
        "--seed",
        "9",
    ]);
    for key in [
        "desyncs",
        "warps",
        "drift_p99",
        "others_error_p99",
        "warp_threshold",
        "down_bytes_per_client_s",
        "up_bytes_per_client_s",
    ] {
        assert!(report[key].is_number(), "{key}");
    }
    assert_eq!(report["checksum"].as_str().map(str::len), Some(8));
}

#[test]
fn export_names_its_relay_and_leaves_other_files_alone() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("CNAME"), "mine").unwrap();
    json_of(&["export", folder.path().to_str().unwrap(), "--relay", "https://games.example/arcade"]);
    let read = |name: &str| std::fs::read(folder.path().join(name)).unwrap();
    let site: Value = serde_json::from_slice(&read("site.json")).unwrap();
    assert_eq!(site["relay"], "https://games.example/arcade/");
    assert!(read(site["games"][0]["wasm"].as_str().unwrap()).starts_with(b"\0asm"));
    assert_eq!(read("CNAME"), b"mine");
    std::fs::write(folder.path().join("package.json"), "{}").unwrap();
    assert_fails_with(
        &["export", folder.path().to_str().unwrap(), "--npm"],
        "another package's package.json",
    );
    assert_eq!(read("package.json"), b"{}");
}
