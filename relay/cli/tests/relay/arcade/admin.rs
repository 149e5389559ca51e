//! The host of a cluster sees and acts on all of it through any one relay.

use super::{
    cluster::{Cluster, public_url},
    page::{TestPage, named},
};
use serde_json::{Value, json};
use warpback_core::driver::{JoinRequest, PlayerId};
use warpback_games::{sumo::Sumo, voxel::Voxel};
use warpback_harness::{ADMIN_TOKEN, eventually};

const WITH_ADMIN: &[&str] = &["--admin-token", ADMIN_TOKEN];

fn rude(room: &str) -> JoinRequest {
    JoinRequest { secret: Some("rude".into()), ..named(room) }
}

#[test]
fn a_ban_holds_on_every_relay_even_one_that_was_down_and_after_redis_is_emptied() {
    let mut cluster = Cluster::start_with([WITH_ADMIN, &[], &[]]);
    assert_eq!(cluster.relays[1].try_admin("GET players", Value::Null).0, 401);
    let page: TestPage<Sumo> = cluster.open_room_on(1, rude("den"));
    let listed = cluster.relays[0].admin("GET players", Value::Null)["players"][0].clone();
    assert_eq!([&listed["room"], &listed["relay"]], ["den", &public_url(&cluster.relays[1])]);

    cluster.kill(2);
    let ban = cluster.relays[0].admin("POST bans", json!({ "player": listed["player"], "seconds": 600 }));
    assert_eq!(page.await_final_close().0, 4022);
    cluster.redis.ask(&["FLUSHALL"]);
    cluster.restart(2);
    let refusal =
        |index: usize| cluster.relays[index].visit::<Sumo>(rude("any")).refusal().map(|(code, _)| code);
    eventually([Some(4022); 3], || [0, 1, 2].map(refusal));

    cluster.await_all();
    cluster.relays[0].admin(&format!("DELETE bans/{}", ban["id"].as_str().unwrap()), Value::Null);
    eventually(false, || [0, 1, 2].map(refusal).contains(&Some(4022)));
}

#[test]
fn rooms_and_worlds_on_other_relays_are_seen_made_and_closed_and_a_silent_relay_is_named() {
    let mut cluster = Cluster::start_with([WITH_ADMIN; 3]);
    let world: TestPage<Voxel> = cluster.open_room_on(2, named("castle"));
    let host = &cluster.relays[0];
    assert_eq!(host.admin("GET overview", Value::Null)["relays"].as_array().unwrap().len(), 3);
    assert_eq!(host.admin("GET versions?game=voxel&room=castle", Value::Null)["versions"], json!([]));
    assert_eq!(host.admin("POST announcements", json!({ "text": "hello" }))["told"], 1);
    assert_eq!(host.try_admin("POST rooms", json!({ "game": "voxel", "room": "castle" })).0, 409);
    host.admin("POST closures", json!({ "game": "voxel", "room": "castle" }));
    assert_eq!(world.await_final_close().0, 4023);

    let wanted = json!({ "game": "sumo", "room": "final", "players": [PlayerId::of_secret("rude").text()] });
    host.admin("POST rooms", wanted.clone());
    assert_eq!(cluster.relays[1].try_admin("POST rooms", wanted).0, 409);
    eventually([0.0; 3], || cluster.open_rooms("sumo"));
    assert_eq!(TestPage::<Sumo>::open(&cluster.relays[1], named("final")).await_final_close().0, 4020);
    cluster.enter::<Sumo>(2, rude("final"));

    cluster.kill(1);
    let log = cluster.relays[2].admin("GET log", Value::Null);
    assert_eq!(
        (log["log"].as_array().unwrap().len(), &log["unanswered"]),
        (3, &json!([public_url(&cluster.relays[1])]))
    );
}
