//! Player ids from secrets and tickets, over real sockets.

use crate::worlds::DataFolder;
use jsonwebtoken::{Algorithm, EncodingKey, Header, get_current_timestamp};
use serde_json::{Value, json};
use std::time::Duration;
use warpback_core::driver::{JoinRequest, Notice, PlayerId, Role};
use warpback_games::sumo::Sumo;
use warpback_harness::{Relay, Visitor, assert_fails_with, await_close, eventually, warpback};

pub const SECRET: &str = "a secret that is at least 32 bytes long";
const BAD_TICKET: u16 = 4019;

/// Signs a ticket for Ann that is good for a minute, with these claims laid over it. A null removes a claim.
pub fn ticket(changes: Value) -> String {
    sign(changes, Algorithm::HS256, SECRET)
}

fn sign(changes: Value, algorithm: Algorithm, secret: &str) -> String {
    let mut claims = json!({ "sub": "user-1", "name": "Ann", "exp": get_current_timestamp() + 60 });
    let fields = claims.as_object_mut().unwrap();
    fields.extend(changes.as_object().unwrap().clone());
    fields.retain(|_, value| !value.is_null());
    jsonwebtoken::encode(
        &Header::new(algorithm),
        &claims,
        &EncodingKey::from_secret(secret.as_bytes()).unwrap(),
    )
    .unwrap()
}

fn with_ticket(ticket: &str, room: Option<&str>) -> JoinRequest {
    JoinRequest {
        ticket: Some(ticket.into()),
        room: room.map(Into::into),
        name: "Typed".into(),
        ..JoinRequest::default()
    }
}

/// Returns the id, the name and the room that a visitor is welcomed with.
fn welcome(visitor: &mut Visitor<Sumo>) -> (PlayerId, String, String) {
    visitor.play_until(Default::default(), |notice| match notice {
        Notice::Welcome { player, name, room, .. } => Some((player, name, room)),
        _ => None,
    })
}

fn role(visitor: &mut Visitor<Sumo>) -> Role {
    visitor.play_until(Default::default(), |notice| match notice {
        Notice::Moderation(moderation) => Some(moderation.role),
        _ => None,
    })
}

fn refusal(relay: &Relay, request: JoinRequest) -> (u16, String) {
    await_close(&mut relay.visit::<Sumo>(request).socket)
}

#[test]
fn a_ticket_gives_the_sites_id_and_name_which_no_guests_secret_can() {
    let relay = Relay::start_with(&["--ticket-secret", SECRET]);
    let (ann, name, _) = welcome(&mut relay.visit(with_ticket(&ticket(json!({})), None)));
    assert_eq!((ann, name.as_str()), (PlayerId::of_subject("user-1"), "Ann"));
    let numbered = welcome(&mut relay.visit(with_ticket(&ticket(json!({ "sub": 42 })), None))).0;
    assert_eq!(numbered, PlayerId::of_subject("42"));

    let guest = |secret: &str| {
        welcome(&mut relay.visit(JoinRequest { secret: Some(secret.into()), ..JoinRequest::default() })).0
    };
    assert_eq!(guest("user-1"), guest("user-1"));
    assert!(guest("user-1") != ann && guest("user-1") != guest("user-2") && !guest("user-1").is_verified());
}

#[test]
fn a_bad_ticket_is_refused_with_its_cause_and_reaches_no_log() {
    let arguments = ["--listen", "127.0.0.1:0", "--ticket-secret", SECRET];
    let mut relay = Relay::start_from(warpback(&arguments).env("RUST_LOG", "trace"));
    let good = ticket(json!({}));
    let [_, claims, signature] = good.split('.').collect::<Vec<_>>()[..] else {
        panic!("a JWT has three parts")
    };
    let other_claims = ticket(json!({ "role": "moderator" })).split('.').nth(1).unwrap().to_owned();
    // This header says {"alg":"none"}.
    let unsigned = format!("eyJhbGciOiJub25lIn0.{claims}.");
    for (bad, cause) in [
        (ticket(json!({ "exp": get_current_timestamp() - 1 })), "expired"),
        (
            sign(json!({}), Algorithm::HS256, "another secret that is 32 bytes long"),
            "not signed with this relay's",
        ),
        (good.replace(claims, &other_claims), "not signed with this relay's"),
        (sign(json!({}), Algorithm::HS512, SECRET), "HS256"),
        (unsigned, "HS256"),
        ("not a ticket".into(), "HS256"),
        ("x".repeat(10_000), "HS256"),
        (ticket(json!({ "room": "elsewhere" })), "another room"),
        (ticket(json!({ "game": "snake" })), "another game"),
        (ticket(json!({ "exp": null })), "needs sub and name"),
        (ticket(json!({ "sub": null })), "needs sub and name"),
        (ticket(json!({ "sub": "" })), "1 to 255 bytes"),
        (ticket(json!({ "nbf": get_current_timestamp() + 600 })), "not valid yet"),
        (ticket(json!({ "aud": "the shop" })), "another service"),
    ] {
        let (code, reason) = refusal(&relay, with_ticket(&bad, Some("here")));
        assert!(code == BAD_TICKET && reason.contains(cause), "{cause}: {code} {reason}");
    }
    welcome(
        &mut relay.visit(JoinRequest { secret: Some("a guest's secret".into()), ..with_ticket(&good, None) }),
    );
    assert_eq!(relay.json("/api/rooms")["rooms"].as_array().unwrap().len(), 1);
    relay.interrupt();
    let log = relay.log();
    assert!(log.contains("the ticket has expired"), "the log is not detailed: {log}");
    assert!(
        [SECRET, claims, signature, "a guest's secret"].iter().all(|secret| !log.contains(secret)),
        "{log}"
    );
    assert_eq!(refusal(&Relay::start(), with_ticket(&good, None)).0, BAD_TICKET);
}

#[test]
fn a_ticket_that_names_a_room_leads_there_and_makes_a_moderator_only_there() {
    let relay = Relay::start_with(&["--ticket-secret", SECRET]);
    let ticket = ticket(json!({ "room": "K3X 9BQ", "role": "moderator" }));
    assert_eq!(welcome(&mut relay.visit(with_ticket(&ticket, None))).2, "k3x-9bq");
    assert_eq!(role(&mut relay.visit(with_ticket(&ticket, Some("k3x9bq")))), Role::Moderator);
    assert_eq!(refusal(&relay, with_ticket(&ticket, Some("other"))).0, BAD_TICKET);
}

#[test]
fn after_its_ticket_has_expired_a_token_takes_its_seat_back_and_nothing_else() {
    let relay = Relay::start_with(&["--ticket-secret", SECRET, "--require-ticket"]);
    let mut first = relay.visit::<Sumo>(with_ticket(&ticket(json!({ "role": "moderator" })), None));
    let (room, token) = first.await_welcome();
    drop(first);
    let expired = ticket(json!({ "exp": 1, "role": "moderator" }));
    let back = |room: &str, token| JoinRequest { token, ..with_ticket(&expired, Some(room)) };
    for request in [
        back(&room, Some("x".repeat(32))),
        back(&room, None),
        back("new", token.clone()),
        back("public-9", token.clone()),
    ] {
        assert_eq!(refusal(&relay, request), (BAD_TICKET, "the ticket has expired".into()));
    }
    let mut second = relay.visit::<Sumo>(back(&room, token));
    assert_eq!((role(&mut second), second.client.seat().map(|seat| seat.0)), (Role::Member, Some(0)));
}

#[test]
fn a_relay_that_requires_tickets_tells_nobody_else_of_its_rooms() {
    let relay = Relay::start_with(&["--ticket-secret", SECRET, "--require-ticket"]);
    let good = ticket(json!({}));
    let mut players = ["club", "k3x-9bq"].map(|room| {
        relay.visit::<Sumo>(JoinRequest { opens_private: true, ..with_ticket(&good, Some(room)) })
    });
    for player in &mut players {
        player.await_welcome();
    }
    let refusals = ["club", "k3x-9bq", "b2b-2b2", "nowhere"].map(|room| {
        refusal(&relay, JoinRequest { room: Some(room.into()), spectate: true, ..JoinRequest::default() })
    });
    assert!(refusals.iter().all(|other| *other == refusals[0] && other.0 == BAD_TICKET));

    let sees = |ticket: &str| {
        let header = format!("authorization: Bearer {ticket}");
        let rooms: Value = serde_json::from_slice(&relay.get_with("/api/rooms", &header).1).unwrap();
        (
            rooms["rooms"].as_array().unwrap().len(),
            relay.get_with("/api/rooms/k3x-9bq", &header).0[9..12].to_owned(),
        )
    };
    assert_eq!(relay.json("/api/rooms"), json!({ "rooms": [] }));
    assert_eq!(sees(&good), (1, "200".into()));
    for other in ["forged".into(), ticket(json!({ "exp": 1 })), ticket(json!({ "game": "snake" }))] {
        assert_eq!(sees(&other), (0, "404".into()));
    }
}

#[test]
fn settings_that_cannot_work_are_refused_without_quoting_a_secret() {
    let data = DataFolder::new();
    let (folder, file) = (data.path(""), data.path("warpback.toml"));
    let hook = "http://127.0.0.1:9/";
    for (flags, cause) in [
        (&["--require-ticket"][..], "needs ticket_secret"),
        (&["--ticket-secret", " "], "is blank"),
        (&["--webhook-url", hook], "go together"),
        (&["--webhook-url", hook, "--webhook-secret", "hunter 2!"], "whsec_ and then base64"),
        (&["--webhook-url", "example.com", "--webhook-secret", "whsec_AAAA"], "not an http address"),
    ] {
        assert_fails_with(&[&["--listen", "127.0.0.1:0", "--data", &folder], flags].concat(), cause);
    }
    for line in [
        "ticket_secret = hunter2",
        "ticket_secret = 20212",
        "ticket_secrets = 'hunter2'",
        "webhook_secret = \"hunter2",
    ] {
        std::fs::write(&file, line).unwrap();
        let output = warpback(&["--config", &file]).output().unwrap();
        let error = String::from_utf8_lossy(&output.stderr);
        assert!(
            error.contains("line 1") && !error.contains("hunter2") && !error.contains("20212"),
            "{error}"
        );
    }
}

#[test]
fn a_private_room_is_its_makers_from_the_name_prompt_on_and_holds_its_code_while_it_is_empty() {
    let relay = Relay::start_with(&["--max-rooms", "1"]);
    let request = |secret: &str| JoinRequest {
        room: Some("k3x-9bq".into()),
        secret: Some(secret.into()),
        ..JoinRequest::default()
    };
    let mut at_prompt =
        relay.visit::<Sumo>(JoinRequest { spectate: true, opens_private: true, ..request("ann") });
    assert_eq!(role(&mut at_prompt), Role::Owner);
    drop(at_prompt);
    let rooms = || relay.metric(r#"rooms{game="sumo"}"#);
    eventually(0.0, rooms);
    let ticks = || relay.metric(r#"ticks_total{game="sumo"}"#);
    let parked_at = ticks();
    std::thread::sleep(Duration::from_millis(200));
    assert_eq!((ticks(), relay.json("/api/rooms/k3x-9bq")["game"].clone()), (parked_at, json!("sumo")));

    let mut friend = relay.visit::<Sumo>(JoinRequest { opens_private: true, ..request("bo") });
    assert_eq!(role(&mut friend), Role::Member);
    let mut ann = relay.visit::<Sumo>(request("ann"));
    assert_eq!(role(&mut ann), Role::Owner);
    for mut player in [friend, ann] {
        player.assert_alive();
        player.client.leave();
        player.flush();
    }

    // An empty room takes up none of the space for rooms.
    eventually(0.0, rooms);
    assert_eq!(relay.join(None).await_welcome().0, "public-1");
    assert_eq!(relay.json("/api/rooms/k3x-9bq")["game"], "sumo");
}

#[test]
fn neither_of_two_players_whom_tickets_send_to_a_private_room_owns_it() {
    let relay = Relay::start_with(&["--ticket-secret", SECRET]);
    for subject in ["first", "second"] {
        let ticket = ticket(json!({ "room": "k3x-9bq", "sub": subject }));
        let claim = JoinRequest { owner: Some(PlayerId::of_subject(subject)), ..with_ticket(&ticket, None) };
        assert_eq!(role(&mut relay.visit(claim)), Role::Member);
    }
}
