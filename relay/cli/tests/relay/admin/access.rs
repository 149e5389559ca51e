//! Who may use the admin routes, and what the host sees through them.

use super::{column, guest, id_of, say, seat};
use crate::worlds::DataFolder;
use serde_json::{Value, json};
use std::{fs, os::unix::fs::PermissionsExt};
use warpback_core::driver::JoinRequest;
use warpback_games::sumo::Sumo;
use warpback_harness::{ADMIN_TOKEN, Relay, eventually, exchange, header, json_of, status};

const ROUTES: [&str; 17] = [
    "overview",
    "players",
    "rooms",
    "room",
    "reports",
    "log",
    "worlds",
    "versions",
    "kicks",
    "bans",
    "mutes",
    "closures",
    "announcements",
    "restores",
    "watches",
    "scores/x",
    "nonsense",
];

#[test]
fn without_the_token_every_route_gives_one_answer_and_changes_nothing() {
    let relay = Relay::start_with_admin(&[]);
    let mut ann = seat(&relay, 1, guest("Ann", "den"));
    let body = json!({ "player": id_of("Ann"), "seconds": 60 }).to_string();
    let mut answers = Vec::new();
    for route in ROUTES {
        for method in ["GET", "POST", "DELETE", "OPTIONS", "PUT"] {
            let request = format!("{method} /api/admin/{route}?token={}", ADMIN_TOKEN.replace(' ', "+"));
            let (head, answer) = exchange(relay.tcp(), &request, "origin: https://other.example", &body);
            assert!(status(&head) == 401 && !head.contains("access-control"), "{request}: {head}");
            answers.push(answer);
        }
    }
    answers.dedup();
    assert_eq!((answers.len(), relay.admin("GET log", Value::Null)), (1, json!({ "log": [] })));
    ann.assert_alive();
}

#[test]
fn wrong_tokens_shut_that_address_out_and_no_other() {
    let relay = Relay::start_with_admin(&[]);
    let try_token = |address, token: &str| {
        let authorization = format!("authorization: Bearer {token}");
        status(&exchange(relay.tcp_from(address), "GET /api/admin/players", &authorization, "").0)
    };
    let statuses: Vec<_> = (0..20).map(|guess| try_token(1, &guess.to_string())).collect();
    assert_eq!((&statuses[..10], statuses[19]), (&[401; 10][..], 429));
    assert_eq!([try_token(1, ADMIN_TOKEN), try_token(2, ADMIN_TOKEN)], [429, 200]);
}

#[test]
fn a_lone_relay_makes_a_token_that_lasts_and_says_where_but_not_what_it_is() {
    let data = DataFolder::new();
    let (relay, path) = (data.relay(), data.path("admin-token"));
    let token = fs::read_to_string(&path).unwrap().trim().to_owned();
    eventually(true, || relay.log().contains(&path));
    assert!(token.len() == 32 && !relay.log().contains(&token));
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);
    drop(relay);
    // Such a token cannot be guessed, so wrong guesses from the host's own address do not lock the host out.
    let relay = data.relay();
    assert!(
        (0..20)
            .any(|_| status(&relay.get_with("/api/admin/players", "authorization: Bearer guess").0) == 429)
    );
    let (head, _) = relay.get_with("/api/admin/players", &format!("authorization: Bearer {token}"));
    assert!(status(&head) == 200 && !head.contains("access-control"), "{head}");
}

#[test]
fn the_page_cannot_be_framed_or_read_by_another_site_and_is_not_exported() {
    let relay = Relay::start_with_admin(&["--prefix", "/games/"]);
    let (head, page) = relay.get("/games/admin");
    assert!(page.contains("admin/admin.js") && !head.contains("access-control"), "{head}");
    assert!(header(&head, "content-security-policy").ends_with("frame-ancestors 'none'"));
    assert_eq!(header(&relay.get("/games/admin/").0, "location"), "../admin");
    assert!(!exchange(relay.tcp(), "OPTIONS /games/admin", "accept: */*", "").0.contains("access-control"));

    let site = DataFolder::new();
    json_of(&["export", &site.path("")]);
    let folders = fs::read_dir(site.path("assets")).unwrap().map(|entry| entry.unwrap().path());
    assert!(folders.chain([site.path("").into()]).all(|folder| !folder.join("admin").exists()));
}

#[test]
fn the_host_sees_who_is_where_and_can_watch_a_room_that_admits_nobody() {
    let relay = Relay::start_with_admin(&[]);
    let made = relay.admin("POST rooms", json!({ "game": "sumo", "players": [id_of("Ann"), id_of("Bo")] }));
    let code = made["room"].as_str().unwrap();
    let (mut ann, _cy) = (seat(&relay, 1, guest("Ann", code)), seat(&relay, 3, guest("Cy", "den")));
    drop(seat(&relay, 2, guest("Bo", code)));
    say(&mut ann, "<b>hello</b>").unwrap();

    let found = relay.admin("GET players?q=%EF%BC%A1NN", Value::Null);
    let keys = ["player", "name", "game", "room", "address"].map(|key| &found["players"][0][key]);
    assert_eq!(
        (keys, &found["total"]),
        ([&id_of("Ann"), "Ann", "sumo", code, "127.0.1.1"].map(Value::from).each_ref(), &json!(1))
    );
    assert_eq!(column(&relay.admin("GET rooms?q=127.0.1.3", Value::Null)["rooms"], "room"), ["den"]);
    let room = || relay.admin(&format!("GET room?game=sumo&room={code}"), Value::Null);
    eventually(vec![json!("127.0.1.2")], || column(&room()["left"], "address"));
    assert_eq!(column(&room()["chat"], "text"), ["<b>hello</b>"]);
    eventually(json!(2), || {
        relay.admin("GET overview", Value::Null)["relays"][0]["load"][0]["rooms"].clone()
    });

    let ticket = relay.admin("POST watches", made.clone())["ticket"].as_str().map(String::from);
    let enter = |room: &str, spectate| {
        let request = JoinRequest { spectate, ticket: ticket.clone(), ..guest("Host", room) };
        relay.visit::<Sumo>(request).refusal().map(|(code, _)| code)
    };
    assert_eq!([enter(code, true), enter(code, false), enter("den", true)], [None, Some(4019), Some(4019)]);
    assert!(!relay.log().contains(code));
}

#[test]
fn a_wrong_request_is_told_its_cause() {
    let relay = Relay::start_with_admin(&[]);
    let player = id_of("Ann");
    for (request, body, wanted, cause) in [
        ("POST bans", json!({ "seconds": 60 }), 400, "give player, address"),
        ("POST bans", json!({ "player": "Ann", "seconds": 60 }), 400, "not a player's id"),
        ("POST bans", json!({ "address": "1.2.3", "seconds": 60 }), 400, "not an IP address"),
        ("POST bans", json!({ "player": player }), 400, "give seconds"),
        ("POST bans", json!({ "player": player, "seconds": i64::MAX }), 400, "give seconds"),
        ("POST mutes", json!({ "player": player, "second": 60 }), 400, "unknown field `second`"),
        ("POST kicks", json!({ "player": player, "game": "judo" }), 400, "no game called"),
        ("POST announcements", json!({ "text": "a ".repeat(151) }), 400, "300 characters"),
        ("POST announcements", json!({ "text": "\u{200b}" }), 400, "blank"),
        ("POST announcements", json!({ "text": "a".repeat(70_000) }), 400, "64 KiB"),
        ("POST closures", json!({ "game": "sumo" }), 400, "give game and room"),
        ("POST restores", json!({ "game": "voxel", "room": "none", "at": 1e300 }), 404, "no such world"),
        ("GET players?limit=-1", Value::Null, 400, "cannot read the query"),
        ("GET room?game=sumo&room=none", Value::Null, 404, "no such open room"),
        ("DELETE bans/none", Value::Null, 404, "no such sanction"),
    ] {
        let (status, answer) = relay.try_admin(request, body);
        assert!(
            status == wanted && answer["error"].as_str().unwrap().contains(cause),
            "{request}: {status} {answer}"
        );
    }
    assert_eq!(relay.admin("GET log", Value::Null)["log"], json!([]));
}
