//! All the relays of a cluster share one leaderboard.

use super::{
    cluster::{Cluster, cluster_flags},
    page::{TestPage, named},
};
use crate::worlds::DataFolder;
use serde_json::Value;
use warpback_core::driver::JoinRequest;
use warpback_games::sumo::Sumo;
use warpback_harness::{Relay, eventually, json_of, redis::free_port, warpback};

fn leaderboard(relay: &Relay) -> Vec<(String, f64)> {
    let line = |entry: &Value| (entry["name"].as_str().unwrap().into(), entry["score"].as_f64().unwrap());
    relay.json("/api/rankings/sumo")["entries"].as_array().unwrap().iter().map(line).collect()
}

/// Plays one run of sumo for each name, on the relay with that index. Merges the scores into `wanted`, which keeps each
/// name's best.
fn play(cluster: &Cluster, runs: &[(&str, usize)], wanted: &mut Vec<(String, f64)>) {
    std::thread::scope(|scope| {
        let fall = |&(name, index): &(&str, usize)| {
            let request = JoinRequest {
                name: name.into(),
                secret: Some(name.into()),
                ..named(&format!("{name} {index}"))
            };
            let (name, url) = (name.to_owned(), format!("ws://{}/ws?sent", cluster.relays[index].address));
            scope.spawn(move || (name, TestPage::<Sumo>::open_at(url, request).fall()))
        };
        wanted.extend(Vec::from_iter(runs.iter().map(fall)).into_iter().map(|run| run.join().unwrap()));
    });
    wanted.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    wanted.dedup_by_key(|(name, _)| name.clone());
}

/// Waits until every relay shows the same leaderboard, with these names and scores.
#[track_caller]
fn await_leaderboard(relays: &[Relay], wanted: &[(String, f64)]) {
    let rounded = |mut lines: Vec<(String, f64)>| {
        lines.sort_by(|a, b| a.0.cmp(&b.0));
        Vec::from_iter(lines.into_iter().map(|(name, score)| format!("{name} {score:.6}")))
    };
    for relay in relays {
        eventually(rounded(wanted.to_vec()), || rounded(leaderboard(relay)));
        eventually(relays[0].json("/api/rankings/sumo"), || relay.json("/api/rankings/sumo"));
    }
}

#[test]
fn every_relay_shows_one_leaderboard_which_loses_and_doubles_nothing_when_redis_is_lost() {
    let (mut cluster, mut wanted) = (Cluster::start(), Vec::new());
    play(&cluster, &[("Ann", 0), ("Ann", 1), ("Bo", 1), ("Cy", 2)], &mut wanted);
    await_leaderboard(&cluster.relays, &wanted);

    cluster.redis.stop();
    play(&cluster, &[("Ann", 2), ("Di", 0), ("Ed", 1)], &mut wanted);
    assert!(leaderboard(&cluster.relays[0]).iter().all(|(name, _)| name != "Ed"));
    cluster.redis.start_again();
    await_leaderboard(&cluster.relays, &wanted);
    assert_eq!(wanted.len(), 5);

    // One relay's database is enough to give a new relay the leaderboard, with the others and Redis's data gone.
    let stored =
        || json_of(&["rankings", "list", "sumo", "--data", &cluster.data[2].path("")])["entries"].clone();
    eventually(5, || stored().as_array().unwrap().len());
    (0..3).for_each(|index| cluster.kill(index));
    cluster.redis.start_again();
    cluster.restart(2);
    await_leaderboard(
        &[Relay::start_from(warpback(&[]).args(cluster_flags(&cluster.redis.url(), free_port())))],
        &wanted,
    );
}

#[test]
fn a_name_that_is_removed_on_one_relay_leaves_all_and_does_not_come_back_with_one_that_was_down() {
    let (mut cluster, mut wanted) = (Cluster::start(), Vec::new());
    play(&cluster, &[("Ann", 1), ("Rude", 2)], &mut wanted);
    await_leaderboard(&cluster.relays, &wanted);
    let stored =
        |data: &DataFolder| data.sql().query_row("SELECT count(*) FROM rankings", [], |row| row.get(0));
    cluster.data.iter().for_each(|data| eventually(Ok(2), || stored(data)));
    cluster.kill(2);
    json_of(&["rankings", "remove", "sumo", "Rude", "--data", &cluster.data[0].path("")]);
    await_leaderboard(&cluster.relays[..2], &wanted[..1]);

    cluster.redis.start_again();
    cluster.restart(2);
    await_leaderboard(&cluster.relays, &wanted[..1]);
    cluster.data.iter().for_each(|data| eventually(Ok(1), || stored(data)));
}
