//! Draining: after SIGTERM a relay opens no new room, lets its matches end, and moves their players to other relays.

use super::{
    cluster::{Cluster, listed_rooms, public_url},
    page::{TestPage, named},
};
use serde_json::Value;
use std::process::Stdio;
use warpback_core::{
    TurnTaking,
    driver::{JoinRequest, Notice, Role},
};
use warpback_games::{bomber::Bomber, snake, sumo::Sumo};
use warpback_harness::{Relay, eventually, send_signal, warpback};

fn begin_drain(relay: &Relay) {
    send_signal(&relay.process, "TERM");
    eventually(true, || relay.get("/healthz").0.contains("503"));
    assert!(relay.get("/healthz").1.starts_with("draining"));
}

#[test]
fn a_draining_relay_opens_nothing_lets_a_match_end_and_then_moves_its_players_together() {
    let mut cluster = Cluster::start_with([&["--drain-seconds", "600"]; 3]);
    let request = JoinRequest { seats: Some(2), ..named("friends") };
    let [ann, bob] = [cluster.open_room_on::<Sumo>(0, request.clone()), cluster.enter(0, request.clone())];
    let waiting = cluster.open_room_on::<Bomber>(0, named("waiting"));
    begin_drain(&cluster.relays[0]);

    waiting.await_welcome(2);
    let newcomers = [named("new"), JoinRequest::default()].map(|request| cluster.enter::<Sumo>(0, request));
    assert!(newcomers.iter().all(|page| cluster.relay_of(page) != 0) && cluster.relay_of(&waiting) != 0);
    let watcher = cluster.enter::<Sumo>(1, JoinRequest { spectate: true, ..request });
    assert_eq!(cluster.relay_of(&watcher), 0);

    ann.fall();
    eventually(true, || {
        cluster.relays[1].metric("tick_hz{game=\"sumo\"}")
            + cluster.relays[2].metric("tick_hz{game=\"sumo\"}")
            > 0.0
    });
    [&ann, &bob].into_iter().for_each(TestPage::assert_undisturbed);
    bob.fall();
    [&ann, &bob, &watcher].iter().for_each(|page| page.await_welcome(2));
    assert_eq!([&ann, &bob].map(|page| page.lock().scores[0].0), [1, 1], "both runs ended where they began");
    assert_eq!([&bob, &watcher].map(TestPage::last_welcome), [ann.last_welcome(), ann.last_welcome()]);
    assert!(cluster.relays[0].process.wait().unwrap().success());
}

#[test]
fn strangers_are_matched_anew_when_their_duel_ends() {
    let mut cluster = Cluster::start_with([&["--drain-seconds", "600"]; 3]);
    let pages = [0, 1].map(|through| cluster.enter::<Bomber>(through, JoinRequest::default()));
    eventually([2, 2], || pages.each_ref().map(TestPage::people));
    let host = cluster.relay_of(&pages[0]);
    begin_drain(&cluster.relays[host]);
    pages.iter().for_each(|page| page.lock().controller = |game| game.default_move());
    pages.iter().for_each(|page| page.await_welcome(2));
    assert_eq!(pages.each_ref().map(|page| page.lock().scores[0].0), [1, 1]);
    assert_eq!(pages[0].last_welcome(), pages[1].last_welcome());
    assert!(cluster.relays[host].process.wait().unwrap().success());
}

#[test]
fn the_time_limit_or_a_second_signal_ends_a_drain_and_the_interrupted_run_is_ranked_everywhere() {
    let mut cluster = Cluster::start_with([&["--drain-seconds", "1"], &["--drain-seconds", "600"], &[]]);
    let request = |room| JoinRequest { seats: Some(1), ..named(room) };
    let pages = [
        cluster.open_room_on::<Sumo>(0, request("limit")),
        cluster.open_room_on::<Sumo>(1, request("second")),
    ];
    let snake = cluster.open_room_on::<snake::Arena>(1, JoinRequest { name: "Cut".into(), ..named("arena") });
    // A run with no input is not ranked.
    snake.lock().controller = |_| snake::Input { dash: true, ..Default::default() };
    snake.assert_undisturbed();
    eventually(true, || snake.lock().client.state().is_some_and(|it| it.confirmed.tick > 30));
    begin_drain(&cluster.relays[1]);
    assert!(cluster.relays[0].stop_with("TERM").success() && cluster.relays[1].stop_with("INT").success());
    pages.iter().for_each(|page| eventually(2, || cluster.relay_of(page)));
    eventually("Cut".into(), || cluster.relays[2].json("/api/rankings/snake")["entries"][0]["name"].clone());
}

#[test]
fn a_rolling_restart_under_load_keeps_the_arcade_open() {
    let mut cluster = Cluster::start_with([&["--drain-seconds", "4"]; 3]);
    let loads = ["sumo", "bomber"].map(|game| {
        let flags = ["--clients", "48", "--verify", "6", "--seconds", "24", "--json"];
        warpback(&["load", &public_url(&cluster.relays[0]), game])
            .args(flags)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap()
    });
    let clients =
        |game| cluster.relays.iter().map(|relay| relay.metric(&format!("clients{{game=\"{game}\"}}"))).sum();
    eventually([48.0; 2], || ["sumo", "bomber"].map(clients));

    let mut newcomers = 0;
    for index in 0..3 {
        send_signal(&cluster.relays[index].process, "TERM");
        while cluster.relays[index].process.try_wait().unwrap().is_none() {
            newcomers += 1;
            cluster.enter::<Sumo>(
                (index + 1) % 3,
                JoinRequest { seats: Some(1), ..named(&format!("new {newcomers}")) },
            );
        }
        cluster.restart(index);
        cluster.await_all();
    }
    for load in loads {
        let output = load.wait_with_output().unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        println!("{report}");
        let counts = ["connected", "refused", "dropped", "desyncs"].map(|key| report[key].as_u64().unwrap());
        assert!(
            output.status.success() && counts == [48, 0, 0, 0] && report["moves"].as_u64() >= Some(48),
            "{report}"
        );
    }
}

#[test]
fn a_room_that_moves_keeps_its_size_and_its_timer_whoever_opens_it() {
    let mut cluster = Cluster::start_with([&["--drain-seconds", "1"]; 3]);
    let owners = (
        cluster.open_room_on::<Sumo>(0, JoinRequest { seats: Some(16), ..named("big") }),
        cluster.open_room_on::<Bomber>(0, JoinRequest { turn_seconds: Some(120), ..named("slow") }),
    );
    let (invited, rival) =
        (cluster.enter::<Sumo>(1, named("big")), cluster.enter::<Bomber>(1, named("slow")));
    eventually(true, || rival.lock().client.turn_seconds_left(0.0).is_some());
    drop(owners);
    assert!(cluster.relays[0].stop_with("TERM").success());
    invited.await_welcome(2);
    rival.await_welcome(2);
    assert_eq!(invited.lock().client.state().unwrap().confirmed.inputs.len(), 16);
    let newcomer = cluster.enter::<Bomber>(1, named("slow"));
    eventually(true, || newcomer.lock().client.turn_seconds_left(0.0).is_some_and(|left| left >= 100.0));
}

#[test]
fn a_relay_that_drains_while_redis_is_away_still_gets_its_players_a_room() {
    let mut cluster = Cluster::start_with([&["--drain-seconds", "600"]; 3]);
    let _holder = cluster.open_room_on::<Sumo>(0, JoinRequest { seats: Some(1), ..named("long") });
    let waiting = cluster.open_room_on::<Bomber>(0, named("waiting"));
    cluster.relays.iter().for_each(|relay| eventually(2, || listed_rooms(relay).len()));
    cluster.redis.stop();
    cluster.relays.iter().for_each(|relay| eventually(1.0, || relay.metric("redis_away")));
    begin_drain(&cluster.relays[0]);
    waiting.await_welcome(2);
    assert!(cluster.relay_of(&waiting) != 0 && cluster.relays[0].process.try_wait().unwrap().is_none());
}

#[test]
fn a_private_room_that_moves_is_still_its_owners_though_a_guest_opens_it() {
    let mut cluster = Cluster::start_with([&["--drain-seconds", "1"]; 3]);
    let request = |secret: &str| JoinRequest { secret: Some(secret.into()), ..named("k3x-9bq") };
    let owner = cluster.open_room_on::<Sumo>(0, JoinRequest { opens_private: true, ..request("ann") });
    let guest = cluster.enter::<Sumo>(1, request("bo"));
    guest.assert_undisturbed();
    drop(owner);
    assert!(cluster.relays[0].stop_with("TERM").success());
    guest.await_welcome(2);

    let relay = &cluster.relays[cluster.relay_of(&guest)];
    let role = relay.visit::<Sumo>(request("ann")).play_until(Default::default(), |notice| match notice {
        Notice::Moderation(moderation) => Some(moderation.role),
        _ => None,
    });
    assert_eq!(role, Role::Owner);
}
