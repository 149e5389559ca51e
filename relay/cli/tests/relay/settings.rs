//! The settings file, the environment and the flags.

use std::fs;
use warpback_harness::{Relay, assert_fails_with, warpback};

const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/hosting/warpback.toml");

#[test]
fn flags_override_the_environment_which_overrides_the_file() {
    let mut command =
        warpback(&["serve", "--config", EXAMPLE, "--listen", "127.0.0.1:0", "--games", "Voxel, sumo"]);
    let relay = Relay::start_from(
        command.env("WARPBACK_GAMES", "race").env("WARPBACK_DATA", "here").env("WARPBACK_TLS_CERT", ""),
    );
    let site = relay.json("/games/site.json");
    let games: Vec<_> = site["games"].as_array().unwrap().iter().map(|game| &game["name"]).collect();
    assert_eq!((&site["title"], games), (&"Our arcade".into(), vec![&"voxel".into(), &"sumo".into()]));
    assert!(relay.folder.path().join("here/warpback.sqlite").exists());
    let wrong = warpback(&["serve"]).env("WARPBACK_MAX_ROOMS", "x").output().unwrap();
    assert!(String::from_utf8_lossy(&wrong.stderr).contains("WARPBACK_MAX_ROOMS is set"));
}

#[test]
fn a_file_as_windows_saves_it_works_and_its_paths_are_taken_from_its_folder() {
    let text = "# ゲーム\r\ntitle = \"Café 遊\"\r\ndata = 'kept'\r\n";
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("\u{feff}{text}").into_bytes(), utf16] {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("Warpback.TOML");
        fs::write(&file, bytes).unwrap();
        assert_eq!(
            Relay::start_with(&["--config", file.to_str().unwrap()]).json("/site.json")["title"],
            "Café 遊"
        );
        assert!(folder.path().join("kept/warpback.sqlite").exists());
    }
}

#[test]
fn a_wrong_key_or_value_is_named_with_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("warpback.toml");
    let arguments = ["--listen", "127.0.0.1:0", "--config", file.to_str().unwrap()];
    assert_fails_with(&arguments, "cannot read");
    for (wrong, cause) in [
        (&b"max_romos = 3"[..], "line 3 (max_romos = 3): unknown key `max_romos`"),
        (b"max_rooms = 0", "line 3 (max_rooms = 0): give a whole number from 1"),
        (b"max_rooms = \"many\"", "expected a whole number"),
        (b"listen = \"8080\"", "line 3 (listen = \"8080\"): cannot listen on \"8080\""),
        (b"games = [\r\n\"sumo\",\r\n\"judo\"]", "line 5 (\"judo\"]): there is no game called \"judo\""),
        (b"games = []", "line 3 (games = []): name at least one game"),
        (b"games = \"sumo\"", "expected a list in [ ]"),
        (b"allowed_origins = [\"blog.example\"]", "\"blog.example\" is not an origin"),
        (b"trusted_proxies = [\"nginx\"]", "\"nginx\" is not an IP address"),
        (b"prefix = \"/a b\"", "is not a plain path"),
        (b"title = \"again\"", "line 3 (title = \"again\"): duplicate key"),
        (br#"data = "C:\games""#, "in single quotes"),
        (br#"data = "C:\temp""#, r#"line 3 (data = "C:\temp"): a backslash"#),
        ("prefix = “/games”".as_bytes(), "use straight quotes"),
        (b"data = '~/wb'", "line 3 (data = '~/wb'): only a shell knows ~"),
        (b"tls_cert = ''", "line 3 (tls_cert = ''): give a path"),
        (b"# caf\xe9", "save the file as UTF-8"),
        (b"tls_key = \"key.pem\"", "tls_cert and tls_key go together"),
        (b"tls_key = \"warpback.toml\"\ntls_cert = \"warpback.toml\"", "holds no certificate"),
    ] {
        fs::write(&file, [b"title = \"Ours\"\r\n\r\n", wrong].concat()).unwrap();
        assert_fails_with(&arguments, cause);
    }
}
