//! What happens when a relay is killed or paused, and when Redis is stopped, paused or emptied.

use super::{
    cluster::{Cluster, listed_rooms, public_url},
    page::{TestPage, named},
};
use std::time::{Duration, Instant};
use tokio_tungstenite::tungstenite::{self, Message};
use warpback_core::driver::{Hello, JoinRequest, encode};
use warpback_games::{bomber::Bomber, sumo::Sumo};
use warpback_harness::{Relay, await_close, eventually, send_signal};

/// Returns a request for a sumo room of two seats, in which a ball that is left alone stays on the platform.
fn quiet_room(room: &str) -> JoinRequest {
    JoinRequest { seats: Some(2), ..named(room) }
}

fn room_names(relay: &Relay) -> Vec<String> {
    listed_rooms(relay).into_iter().map(|[_, name, _]| name).collect()
}

#[test]
fn a_killed_relays_rooms_leave_the_list_and_its_players_meet_again_elsewhere() {
    let mut cluster = Cluster::start();
    // One page of each pair may have entered through the dying relay. It knows of the others only from the addresses
    // that it was sent.
    let public = [0, 2].map(|through| cluster.enter::<Bomber>(through, JoinRequest::default()));
    let dying = cluster.relay_of(&public[0]);
    let ann = cluster.open_room_on::<Sumo>(dying, quiet_room("friends"));
    let bob = cluster.enter::<Sumo>(dying, quiet_room("friends"));
    let others = [1, 2].map(|step| (dying + step) % 3);
    let bystanders =
        others.map(|index| cluster.open_room_on::<Sumo>(index, quiet_room(&format!("on {index}"))));
    cluster.relays.iter().for_each(|relay| eventually(4, || listed_rooms(relay).len()));

    let (dead, killed_at) = (public_url(&cluster.relays[dying]), Instant::now());
    cluster.kill(dying);
    for index in others {
        eventually(false, || listed_rooms(&cluster.relays[index]).iter().any(|[.., relay]| *relay == dead));
    }
    let unlisted = killed_at.elapsed();
    assert!(unlisted < Duration::from_secs(10), "the lease is too long: {unlisted:?}");
    [&ann, &bob].iter().for_each(|page| page.await_welcome(2));
    public.iter().for_each(|page| page.await_welcome(2));
    println!("unlisted after {unlisted:.1?}, and all playing again after {:.1?}", killed_at.elapsed());
    assert_eq!((ann.last_welcome().1, ann.last_welcome()), ("friends".into(), bob.last_welcome()));
    assert_eq!(public[0].last_welcome(), public[1].last_welcome());
    bystanders.iter().for_each(TestPage::assert_undisturbed);
}

#[test]
fn a_relay_that_is_paused_past_its_lease_gives_up_only_the_name_that_was_taken() {
    let cluster = Cluster::start();
    // These two sockets stay connected to the paused relay, as a page in a frozen tab would.
    let connect = |room: &str| {
        let mut socket = tungstenite::client(
            format!("ws://{}/ws?sent", cluster.relays[0].address),
            cluster.relays[0].tcp(),
        )
        .unwrap()
        .0;
        let hello = (Hello::of::<Sumo>(), quiet_room(room));
        socket.send(Message::binary(encode(&hello))).unwrap();
        socket
    };
    let (mut old, _kept) = (connect("taken"), connect("kept"));
    eventually(vec!["kept".to_owned(), "taken".into()], || room_names(&cluster.relays[1]));

    send_signal(&cluster.relays[0].process, "STOP");
    eventually(0, || room_names(&cluster.relays[1]).len());
    let ann = cluster.enter::<Sumo>(1, quiet_room("taken"));
    // This page waits in the paused relay's accept backlog, and is the first thing that the relay handles on waking.
    let early = TestPage::<Sumo>::open(&cluster.relays[0], quiet_room("taken"));
    send_signal(&cluster.relays[0].process, "CONT");

    assert_eq!(await_close(&mut old).0, 4017);
    early.await_welcome(1);
    assert_eq!(early.lock().welcomes, [ann.last_welcome()]);
    let rooms = [("kept", 0), ("taken", cluster.relay_of(&ann))]
        .map(|(name, on)| ["sumo".into(), name.into(), public_url(&cluster.relays[on])]);
    cluster.relays.iter().for_each(|relay| eventually(rooms.to_vec(), || listed_rooms(relay)));
    assert_eq!(cluster.open_rooms("sumo").iter().sum::<f64>(), 2.0);
    ann.assert_undisturbed();
}

#[test]
fn without_redis_play_goes_on_and_an_empty_one_is_refilled() {
    let mut cluster = Cluster::start();
    let pages =
        [0, 1, 2].map(|index| cluster.open_room_on::<Sumo>(index, quiet_room(&format!("on {index}"))));
    cluster.relays.iter().for_each(|relay| eventually(3, || listed_rooms(relay).len()));

    cluster.redis.stop();
    for relay in &cluster.relays {
        eventually(true, || relay.get("/healthz").1.starts_with("Redis is away"));
        eventually(true, || relay.log().contains("cannot use Redis"));
        assert!(relay.get("/healthz").0.contains("200") && relay.metric("redis_away") == 1.0);
    }
    eventually(vec!["on 0".to_owned()], || room_names(&cluster.relays[0]));
    let joiners = [0, 1].map(|index| cluster.enter::<Sumo>(0, quiet_room(&format!("on {index}"))));
    assert_eq!(joiners.each_ref().map(|page| cluster.relay_of(page)), [0, 1]);
    let pairs = [0, 0, 1, 1].map(|through| cluster.enter::<Bomber>(through, JoinRequest::default()));
    assert_eq!(
        [0, 2].map(|first| pairs[first].last_welcome()),
        [1, 3].map(|second| pairs[second].last_welcome())
    );
    let twins = [0, 1].map(|through| cluster.enter::<Sumo>(through, quiet_room("twice")));

    cluster.redis.start_again();
    // Whichever relay is back first must not give away the others' names.
    eventually(true, || cluster.relays.iter().any(|relay| relay.get("/healthz").1 == "ok\n"));
    for (through, relay) in cluster.relays.iter().enumerate() {
        let watcher = cluster.enter::<Sumo>(through, JoinRequest { spectate: true, ..quiet_room("on 2") });
        assert_eq!(cluster.relay_of(&watcher), 2);
        eventually(("ok\n".into(), 6), || (relay.get("/healthz").1, listed_rooms(relay).len()));
        eventually(true, || relay.log().contains("Redis is in use again"));
    }
    eventually(true, || twins[0].last_welcome() == twins[1].last_welcome());
    pages.iter().chain(&joiners).for_each(TestPage::assert_undisturbed);
    assert!(pairs.iter().all(|page| page.lock().welcomes.len() == 1));
}

#[test]
fn a_redis_that_is_flushed_or_hangs_disturbs_no_room() {
    let mut cluster = Cluster::start();
    let page = cluster.open_room_on::<Sumo>(0, JoinRequest { seats: Some(8), ..named("here") });
    cluster.relays.iter().for_each(|relay| eventually(1, || listed_rooms(relay).len()));
    cluster.redis.ask(&["FLUSHALL"]);
    assert_eq!(cluster.relay_of(&cluster.enter::<Sumo>(1, named("here"))), 0);

    send_signal(&cluster.redis.process, "STOP");
    assert_eq!(
        [0, 1].map(|through| cluster.relay_of(&cluster.enter::<Sumo>(through, named("here")))),
        [0, 0]
    );
    eventually(1.0, || cluster.relays[2].metric("redis_away"));
    page.assert_undisturbed();

    // While Redis is down, only a page's failure to connect can show that a relay has died.
    cluster.kill(0);
    assert_eq!(cluster.relay_of(&cluster.enter::<Sumo>(2, named("here"))), 2);
    send_signal(&cluster.redis.process, "CONT");
    eventually("ok\n".into(), || cluster.relays[2].get("/healthz").1);
}
