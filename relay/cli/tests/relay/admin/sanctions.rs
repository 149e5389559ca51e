//! Kicks, bans, mutes, closed rooms, announcements and the removal of scores.

use super::{BANNED, ENDED, column, guest, id_of, refusal, say, seat};
use crate::{
    rankings::{fall, ranked_names},
    worlds::DataFolder,
};
use serde_json::{Value, json};
use warpback_core::driver::JoinRequest;
use warpback_games::bomber::Bomber;
use warpback_harness::{Relay, await_close, eventually};

#[test]
fn a_ban_closes_every_window_outlasts_a_kill_and_can_be_lifted() {
    let data = DataFolder::new();
    let relay = data.relay_with_admin();
    let (mut rude, mut ann) = (seat(&relay, 1, guest("Rude", "den")), seat(&relay, 1, guest("Ann", "den")));
    let mut idle = relay.visit::<Bomber>(guest("Rude", "duel"));
    idle.await_welcome();
    let ban = relay.admin("POST bans", json!({ "player": id_of("Rude"), "seconds": 600 }));
    for socket in [&mut rude.socket, &mut idle.socket] {
        let (code, reason) = await_close(socket);
        assert!(code == BANNED && reason.starts_with("banned until 20"), "{reason}");
    }
    ann.assert_alive();
    eventually(true, || {
        relay.log().contains(&format!(r#"action="ban" by="host" from=127.0.0.1 player="{}""#, id_of("Rude")))
    });
    drop(relay);

    let relay = data.relay_with_admin();
    assert_eq!(refusal(&relay, 9, JoinRequest { spectate: true, ..guest("Rude", "any") }), Some(BANNED));
    assert_eq!(relay.admin("GET bans", Value::Null)["bans"], json!([ban]));
    relay.admin(&format!("DELETE bans/{}", ban["id"].as_str().unwrap()), Value::Null);
    drop(relay);
    let relay = data.relay_with_admin();
    assert_eq!(refusal(&relay, 1, guest("Rude", "any")), None);
    assert_eq!(column(&relay.admin("GET log", Value::Null)["log"], "action"), ["lift_ban", "ban"]);
}

#[test]
fn a_ban_on_a_network_holds_for_any_id_and_only_for_its_time() {
    let relay = Relay::start_with_admin(&[]);
    let mut rude = seat(&relay, 5, guest("Rude", "den"));
    relay.admin("POST bans", json!({ "address": "127.0.1.4/31", "seconds": 600 }));
    assert_eq!(await_close(&mut rude.socket).0, BANNED);
    assert_eq!(
        [4, 5, 6].map(|address| refusal(&relay, address, guest("New", "den"))),
        [Some(BANNED), Some(BANNED), None]
    );

    let mut brief = seat(&relay, 7, guest("Brief", "den"));
    relay.admin("POST bans", json!({ "address": "127.0.1.7", "seconds": 3 }));
    assert_eq!(await_close(&mut brief.socket).0, BANNED);
    eventually(None, || refusal(&relay, 7, guest("Brief", "other")));
}

#[test]
fn a_muted_player_plays_on_unheard_and_a_kicked_one_may_come_back() {
    let relay = Relay::start_with_admin(&[]);
    let mut rude = seat(&relay, 1, guest("Rude", "den"));
    let _watcher = seat(&relay, 2, JoinRequest { spectate: true, ..guest("Ann", "den") });
    let mute = relay.admin("POST mutes", json!({ "player": id_of("Rude"), "seconds": 600 }));
    let muted = json!({ "type": "muted", "until": mute["until"] });
    assert_eq!(say(&mut rude, "one"), Err(muted.clone()));
    rude.client.rename("Insult".into());
    assert_eq!(rude.await_service(), muted);
    let listed = &relay.admin("GET players?q=127.0.1.1", Value::Null)["players"][0];
    assert_eq!((&listed["name"], &listed["muted"]), (&json!("Rude"), &json!(true)));

    assert_eq!(relay.admin("POST kicks", json!({ "player": id_of("Rude") }))["closed"], 1);
    assert_eq!(await_close(&mut rude.socket).0, 4012);
    let mut rude = seat(&relay, 1, JoinRequest { name: "Insult".into(), ..guest("Rude", "den") });
    assert_eq!(relay.admin("GET players?q=insult", Value::Null)["total"], 0);
    assert_eq!(say(&mut rude, "two"), Err(muted));
    relay.admin(&format!("DELETE mutes/{}", mute["id"].as_str().unwrap()), Value::Null);
    assert_eq!(say(&mut rude, "three"), Ok(()));
}

#[test]
fn a_closed_room_stays_closed_until_that_is_lifted_but_quick_match_goes_on() {
    let relay = Relay::start_with_admin(&[]);
    let (mut inside, mut public) = (seat(&relay, 1, guest("Ann", "den")), relay.join(None));
    let (name, _) = public.await_welcome();
    let closure = relay.admin("POST closures", json!({ "game": "sumo", "room": " DEN " }));
    assert_eq!(
        (await_close(&mut inside.socket).0, refusal(&relay, 2, guest("Bo", "den"))),
        (ENDED, Some(ENDED))
    );
    relay.admin(&format!("DELETE closures/{}", closure["id"].as_str().unwrap()), Value::Null);
    assert_eq!(refusal(&relay, 2, guest("Bo", "den")), None);

    relay.admin("POST closures", json!({ "game": "sumo", "room": name }));
    assert_eq!((await_close(&mut public.socket).0, relay.join(None).refusal()), (ENDED, None));
}

#[test]
fn an_announcement_reaches_players_and_spectators_within_its_scope() {
    let relay = Relay::start_with_admin(&[]);
    let (mut ann, mut bo) = (seat(&relay, 1, guest("Ann", "den")), seat(&relay, 1, guest("Bo", "other")));
    let mut watcher = seat(&relay, 1, JoinRequest { spectate: true, ..guest("Cy", "den") });
    assert_eq!(relay.admin("POST announcements", json!({ "text": "den", "room": "den" }))["told"], 2);
    assert_eq!([&ann.await_service()["text"], &watcher.await_service()["text"]], ["den", "den"]);
    assert_eq!(relay.admin("POST announcements", json!({ "text": "all\u{202e}" }))["told"], 3);
    assert_eq!(bo.await_service(), json!({ "type": "announcement", "text": "all" }));
}

#[test]
fn a_players_scores_are_removed_for_good() {
    let data = DataFolder::new();
    let relay = data.relay_with_admin();
    for name in ["Ann", "Rude"] {
        fall(&relay, name, None);
    }
    eventually(2, || ranked_names(&relay, "sumo").len());
    let remove = |query: &str| {
        relay.admin(&format!("DELETE scores/{}{query}", id_of("Rude")), Value::Null)["removed"].clone()
    };
    assert_eq!([remove("?game=snake"), remove("")], [0, 1]);
    drop(relay);
    assert_eq!(ranked_names(&data.relay(), "sumo"), ["Ann"]);
}
