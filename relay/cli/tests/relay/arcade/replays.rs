//! A replay can be watched through any relay of a cluster.

use super::{
    cluster::Cluster,
    page::{TestPage, named},
};
use crate::replays::{fetch, listed, verify};
use warpback_core::driver::JoinRequest;
use warpback_games::sumo::Sumo;
use warpback_harness::{eventually, json_of};

#[test]
fn every_relay_serves_every_replay_and_a_listed_one_outlasts_its_own_relay() {
    let mut cluster = Cluster::start();
    // A room of two seats is not ranked.
    for (name, seats) in [("Ann", None), ("Bo", Some(2))] {
        let request = JoinRequest { name: name.into(), secret: Some(name.into()), seats, ..named(name) };
        TestPage::<Sumo>::open_at(format!("ws://{}/ws?sent", cluster.relays[0].address), request).fall();
    }
    let kept_by = |index: usize, name| {
        let list = json_of(&["replay", "list", "--name", name, "--data", &cluster.data[index].path("")]);
        list["replays"][0]["id"].as_str().map(String::from)
    };
    eventually(true, || kept_by(0, "Ann").and(kept_by(0, "Bo")).is_some());
    let (ranked, unranked) = (kept_by(0, "Ann").unwrap(), kept_by(0, "Bo").unwrap());
    assert_eq!(verify(&cluster.relays[2], &unranked)["claims"][0]["name"], "Bo");
    assert!(cluster.relays[1].get(&format!("/api/replays/{}", "0".repeat(32))).0.contains("404"));

    eventually(Some(ranked.clone()), || kept_by(1, "Ann"));
    assert_eq!(kept_by(1, "Bo"), None);
    cluster.kill(0);
    assert_eq!(listed(&cluster.relays[1]), [Some(ranked.clone())]);
    assert!(fetch(&cluster.relays[1], &ranked).is_some());
}
