//! Draining: after SIGTERM a relay opens no new room, and moves those that it has to other relays.

use super::{
    cluster::{Cluster, listed_rooms, public_url},
    page::{TestPage, named},
};
use serde_json::Value;
use std::{fs, process::Stdio};
use warpback_core::{
    Game, Seat,
    driver::{CloseCode, JoinRequest, Notice, OwnerAction, PlayerId, Role},
};
use warpback_games::{
    bomber::Bomber,
    sumo::{Input, Sumo},
};
use warpback_harness::{Relay, await_close, eventually, send_signal, warpback};

fn begin_drain(relay: &Relay) {
    send_signal(&relay.process, "TERM");
    eventually(true, || relay.get("/healthz").0.contains("503"));
    assert!(relay.get("/healthz").1.starts_with("draining"));
}

fn score(page: &TestPage<Sumo>) -> f64 {
    let page = page.lock();
    let standing = page.client.state().and_then(|state| state.confirmed.game.standing(page.client.seat()?));
    standing.map_or(0.0, |standing| standing.score)
}

/// Opens a sumo room with no bots on a relay, and has its one player score by standing still.
fn start_run(cluster: &Cluster, relay: usize, room: &str) -> TestPage<Sumo> {
    let page = cluster.open_room_on::<Sumo>(relay, JoinRequest { seats: Some(1), ..named(room) });
    page.lock().controller = |_| Input { turbo: true, ..Input::default() };
    eventually(true, || score(&page) > 1.0);
    page
}

/// Checks that a page has been let in again to the seat that had this token, and that its run has gone on from `score`.
#[track_caller]
fn assert_goes_on(page: &TestPage<Sumo>, token: Option<String>, before: f64) {
    page.await_welcome(2);
    assert_eq!(page.lock().token, token);
    assert!(score(page) > before - 1.0);
    eventually(true, || score(page) > before + 1.0);
    assert_eq!(page.lock().client.stats().desyncs, 0);
}

#[test]
fn a_draining_relay_opens_nothing_and_moves_its_matches_with_their_spectators() {
    let mut cluster = Cluster::start_with([&["--drain-seconds", "600"]; 3]);
    let runner = start_run(&cluster, 0, "friends");
    let watcher = cluster.enter::<Sumo>(1, JoinRequest { spectate: true, ..named("friends") });
    let token = runner.lock().token.clone();
    let before = score(&runner);
    begin_drain(&cluster.relays[0]);

    let newcomers = [named("new"), JoinRequest::default()].map(|request| cluster.enter::<Sumo>(0, request));
    assert!(newcomers.iter().all(|page| cluster.relay_of(page) != 0));
    assert_goes_on(&runner, token, before);
    watcher.await_welcome(2);
    assert!(watcher.last_welcome() == runner.last_welcome() && cluster.relay_of(&runner) != 0);
    assert!(cluster.relays[0].process.wait().unwrap().success());
    cluster.restart(0);
    assert_eq!(cluster.open_rooms("sumo")[0], 0.0);
}

#[test]
fn strangers_go_on_with_their_duel_on_another_relay_with_the_same_board_seats_and_timer() {
    let mut cluster = Cluster::start();
    let pages = [0, 1].map(|through| cluster.enter::<Bomber>(through, JoinRequest::default()));
    let seen = |page: &TestPage<Bomber>| {
        let page = page.lock();
        page.client
            .turn_seconds_left(0.0)
            .map(|_| (page.client.seat(), page.client.state().unwrap().confirmed.checksum()))
    };
    eventually(true, || pages.iter().all(|page| seen(page).is_some()));
    let (host, before) = (cluster.relay_of(&pages[0]), pages.each_ref().map(seen));
    assert!(cluster.relays[host].stop_with("TERM").success());
    pages.iter().for_each(|page| page.await_welcome(2));
    eventually(before, || pages.each_ref().map(seen));
    assert_eq!(pages[0].last_welcome(), pages[1].last_welcome());
}

#[test]
fn a_rolling_restart_under_load_ends_no_match() {
    let mut cluster = Cluster::start();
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

    let (mut newcomers, mut logs) = (0, String::new());
    for index in 0..3 {
        send_signal(&cluster.relays[index].process, "TERM");
        while cluster.relays[index].process.try_wait().unwrap().is_none() {
            newcomers += 1;
            cluster.enter::<Sumo>(
                (index + 1) % 3,
                JoinRequest { seats: Some(1), ..named(&format!("new {newcomers}")) },
            );
            std::thread::sleep(std::time::Duration::from_millis(100));
        }
        logs += &cluster.relays[index].log();
        cluster.restart(index);
        cluster.await_all();
    }
    for load in loads {
        let output = load.wait_with_output().unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        println!("{report}");
        let counts = ["connected", "refused", "dropped", "desyncs", "seats_lost"]
            .map(|key| report[key].as_u64().unwrap());
        assert!(
            output.status.success() && counts == [48, 0, 0, 0, 0] && report["moves"].as_u64() >= Some(48),
            "{report}"
        );
    }
    logs.extend(cluster.relays.iter().map(Relay::log));
    assert!(logs.contains("room moved") && !logs.contains("starts a new match"), "{logs}");
}

#[test]
fn a_room_whose_players_are_all_away_is_moved_too() {
    let mut cluster = Cluster::start();
    let mut page = start_run(&cluster, 0, "friends");
    let token = page.lock().token.clone();
    page.close();
    assert!(cluster.relays[0].stop_with("TERM").success());
    cluster.restart(0);
    eventually(1.0, || cluster.open_rooms("sumo").iter().sum());
    let back = cluster.enter::<Sumo>(0, JoinRequest { token: token.clone(), ..named("friends") });
    eventually(true, || score(&back) > 1.0);
    assert_eq!(back.lock().token, token);
}

#[test]
fn while_redis_is_away_a_room_is_saved_where_it_is_and_its_page_waits_for_it() {
    let mut cluster = Cluster::start();
    let page = start_run(&cluster, 0, "friends");
    cluster.relays.iter().for_each(|relay| eventually(1, || listed_rooms(relay).len()));
    cluster.redis.stop();
    cluster.relays.iter().for_each(|relay| eventually(1.0, || relay.metric("redis_away")));
    let token = page.lock().token.clone();
    assert!(cluster.relays[0].stop_with("TERM").success());
    let before = score(&page);
    cluster.restart(0);
    assert_goes_on(&page, token, before);
    assert_eq!(cluster.relay_of(&page), 0);

    cluster.redis.start_again();
    cluster.await_all();
    assert_eq!(
        cluster.relay_of(&cluster.enter::<Sumo>(1, JoinRequest { spectate: true, ..named("friends") })),
        0
    );
}

#[test]
fn a_relay_that_is_killed_and_started_again_at_once_goes_on_with_its_rooms() {
    let mut cluster = Cluster::start();
    let page = start_run(&cluster, 0, "friends");
    let token = page.lock().token.clone();
    let before = score(&page);
    cluster.kill(0);
    cluster.restart(0);
    assert_goes_on(&page, token, before);
    assert_eq!(cluster.relay_of(&page), 0);
}

/// Leaves relay 0 stopped, with the copy of a room that it would have if it had crashed just after handing that over.
/// Returns the room's player, who has a score that would be ranked.
fn leave_an_old_copy(cluster: &mut Cluster) -> TestPage<Sumo> {
    let page = cluster.open_room_on::<Sumo>(0, JoinRequest { name: "Ann".into(), ..named("friends") });
    page.lock().controller = |game| Input { turbo: game.balls[0].is_lifted(), ..Input::default() };
    eventually(true, || score(&page) > 0.1);
    // She goes out of the bots' reach, so that her run does not really end.
    page.lock().client.set_hidden(true, 0.0);
    let segments = || {
        cluster.data[0]
            .sql()
            .query_row("SELECT max(number) FROM room_segments", [], |row| row.get::<_, Option<u32>>(0))
            .unwrap()
    };
    let before = segments();
    eventually(true, || segments() > before);
    let (file, copy) = (cluster.data[0].path("warpback.sqlite"), cluster.data[0].path("copy"));
    cluster.data[0].sql().execute("VACUUM INTO ?", [&copy]).unwrap();
    assert!(cluster.relays[0].stop_with("TERM").success());
    page.await_welcome(2);
    fs::rename(copy, file).unwrap();
    page
}

#[test]
fn of_two_copies_the_older_is_dropped_with_its_results() {
    let mut cluster = Cluster::start();
    let page = leave_an_old_copy(&mut cluster);
    cluster.restart(0);
    eventually(true, || cluster.relays[0].log().contains("another relay has gone on with this room"));
    assert!(cluster.relays[0].stop_with("TERM").success());
    assert_nothing_is_left(&cluster, &page);
}

#[test]
fn an_older_copy_that_ran_while_redis_was_away_closes_when_it_is_back() {
    let mut cluster = Cluster::start();
    let page = leave_an_old_copy(&mut cluster);
    // Redis keeps what it has, and answers nobody for a while.
    cluster.redis.ask(&["CLIENT", "PAUSE", "60000", "WRITE"]);
    cluster.restart(0);
    eventually(true, || cluster.relays[0].log().contains("room opened"));
    cluster.redis.ask(&["CLIENT", "UNPAUSE"]);
    eventually(true, || cluster.relays[0].log().contains("room closed"));
    assert!(cluster.relays[0].stop_with("TERM").success());
    assert_nothing_is_left(&cluster, &page);
}

#[track_caller]
fn assert_nothing_is_left(cluster: &Cluster, page: &TestPage<Sumo>) {
    let count = |table| {
        cluster.data[0].sql().query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0))
    };
    assert_eq!(["rooms", "rankings"].map(count), [Ok(0), Ok(0)]);
    assert_eq!(page.lock().welcomes.len(), 2, "the newer copy is undisturbed");
}

#[test]
fn a_private_room_keeps_its_owner_and_its_bans_through_a_move_and_when_it_is_parked() {
    let mut cluster = Cluster::start();
    let request = |secret: &str| JoinRequest { secret: Some(secret.into()), ..named("k3x-9bq") };
    let mut owner = cluster.open_room_on::<Sumo>(0, JoinRequest { opens_private: true, ..request("ann") });
    let rude = cluster.enter::<Sumo>(1, request("bo"));
    owner
        .lock()
        .client
        .moderate(OwnerAction::Kick { player: PlayerId::of_secret("bo"), bans_address: false });
    rude.await_final_close();
    assert!(cluster.relays[0].stop_with("TERM").success());
    owner.await_welcome(2);
    let heir = cluster.relay_of(&owner);
    owner.lock().client.leave();
    eventually(0.0, || cluster.relays[heir].metric("rooms{game=\"sumo\"}"));
    owner.close();

    // The relay that parked it is gone too, so Redis alone has it.
    assert!(cluster.relays[heir].stop_with("TERM").success());
    let last = &cluster.relays[3 - heir];
    eventually(1.0, || last.metric("relays"));
    assert_eq!(last.json("/api/rooms/k3x-9bq")["game"], "sumo");
    let mut ann = last.visit::<Sumo>(request("ann"));
    let role = ann.play_until(Input::default(), |notice| match notice {
        Notice::Moderation(moderation) => Some(moderation.role),
        _ => None,
    });
    assert_eq!((role, ann.client.seat()), (Role::Owner, Some(Seat(0))));
    assert_eq!(await_close(&mut last.visit::<Sumo>(request("bo")).socket).0, CloseCode::Kicked as u16);
}
