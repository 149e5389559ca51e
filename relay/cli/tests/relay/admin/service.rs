//! Reports, and a moderator's tools, which a page asks for over its socket.

use super::{BANNED, ENDED, column, guest, id_of, refusal, say, seat};
use crate::tickets::{SECRET, ticket};
use serde_json::{Value, json};
use warpback_core::driver::{JoinRequest, PlayerId};
use warpback_harness::{Relay, await_close};

fn moderator(subject: &str, own_room: Option<&str>) -> JoinRequest {
    let ticket = ticket(json!({ "sub": subject, "name": subject, "role": "moderator", "room": own_room }));
    JoinRequest { ticket: Some(ticket), ..guest(subject, "den") }
}

#[test]
fn a_report_has_the_relays_own_evidence_even_after_the_player_has_left() {
    let relay = Relay::start_with_admin(&[]);
    let (mut ann, mut rude) = (seat(&relay, 1, guest("Ann", "den")), seat(&relay, 2, guest("Rude", "den")));
    say(&mut rude, "rude words").unwrap();
    drop(rude);
    let mut report = |name, reason| {
        ann.ask(json!({ "type": "report", "player": id_of(name), "reason": reason }))["error"].clone()
    };
    assert_eq!(
        [report("Nobody", ""), report("Rude", "first"), report("Rude", "<i>again")],
        [json!("not_found"), Value::Null, Value::Null]
    );

    let reports = &relay.admin("GET reports", Value::Null)["reports"];
    assert_eq!(column(reports, "reason"), ["<i>again"]);
    let evidence = [&reports[0]["address"], &reports[0]["reporter_name"], &reports[0]["chat"][0]["text"]];
    assert_eq!(evidence, ["127.0.1.2", "Ann", "rude words"]);
    relay.admin(&format!("DELETE reports/{}", reports[0]["id"].as_str().unwrap()), Value::Null);
    assert_eq!(relay.admin("GET reports", Value::Null)["reports"], json!([]));
    assert!((0..12).any(|_| report("Rude", "flood") == "too_many"));
}

#[test]
fn nobody_but_a_moderator_has_a_moderators_tools_and_nonsense_harms_nothing() {
    let relay = Relay::start_with_admin(&[]);
    let private = JoinRequest { opens_private: true, ..guest("Owner", "k3x-9bq") };
    let (mut owner, mut bo) = (seat(&relay, 1, private), seat(&relay, 2, guest("Bo", "k3x-9bq")));
    for kind in
        ["ban", "mute", "sanctions", "lift", "remove_scores", "announce", "close_room", "versions", "restore"]
    {
        let request = json!({ "type": kind, "player": id_of("Bo"), "seconds": 60, "sanction": "x", "text": "x", "at": 0 });
        assert_eq!(owner.ask(request)["error"], "forbidden", "{kind}");
    }
    for nonsense in ["", "[1]", "7", r#"{"id":"x"}"#, &"[".repeat(1500)] {
        owner.client.ask_service(nonsense.into());
    }
    assert_eq!(owner.ask(json!({ "type": "dance" }))["error"], "invalid");
    bo.assert_alive();
}

#[test]
fn a_moderators_powers_end_at_their_tickets_room_and_at_other_moderators() {
    let relay = Relay::start_with_admin(&["--ticket-secret", SECRET]);
    let (mut local, mut chief) =
        (seat(&relay, 1, moderator("local", Some("den"))), seat(&relay, 2, moderator("chief", None)));
    let (mut rude, mut loud) = (seat(&relay, 2, guest("Rude", "den")), seat(&relay, 3, guest("Loud", "den")));
    let penalty = |kind, player: String| json!({ "type": kind, "player": player, "seconds": 600, "with_address": true });
    assert_eq!(local.ask(penalty("ban", PlayerId::of_subject("chief").text()))["error"], "forbidden");
    assert_eq!(local.ask(json!({ "type": "remove_scores", "player": id_of("Rude") }))["error"], "forbidden");

    let ban = local.ask(penalty("ban", id_of("Rude")));
    assert!(await_close(&mut rude.socket).0 == BANNED && !ban.to_string().contains("127.0"));
    assert_eq!(
        [refusal(&relay, 2, guest("New", "den")), refusal(&relay, 2, guest("Rude", "other"))],
        [Some(BANNED), None]
    );
    let mute = chief.ask(penalty("mute", id_of("Loud")));
    assert!(say(&mut loud, "hello").is_err());

    let hosts = relay.admin("POST bans", json!({ "player": id_of("Other"), "seconds": 600, "room": "den" }));
    let list = json!({ "type": "sanctions" });
    assert_eq!(column(&local.ask(list.clone())["sanctions"], "name"), ["Rude"]);
    assert_eq!(column(&chief.ask(list)["sanctions"], "name"), ["Loud", "Rude"]);
    let lift = |id: &Value| json!({ "type": "lift", "sanction": id });
    assert_eq!(
        [&local.ask(lift(&mute["sanction"]))["error"], &chief.ask(lift(&hosts["id"]))["error"]],
        ["not_found"; 2]
    );
    local.ask(lift(&ban["sanction"]));
    assert_eq!(refusal(&relay, 2, guest("Rude", "den")), None);

    local.client.ask_service(json!({ "id": 1, "type": "close_room" }).to_string());
    local.flush();
    assert_eq!(await_close(&mut loud.socket).0, ENDED);
    let log = relay.admin("GET log", Value::Null);
    assert_eq!(
        column(&log["log"], "by_name"),
        [json!("local"), json!("local"), Value::Null, json!("chief"), json!("local")]
    );
}
