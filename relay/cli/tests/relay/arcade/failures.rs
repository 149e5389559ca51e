//! A relay is killed or paused; Redis is stopped, paused or emptied.

use super::*;
use warpback_games::bomber::Bomber;

/// Alone on the platform, a ball stays on it.
fn calm(room: &str) -> JoinRequest {
    JoinRequest { seats: Some(2), ..named(room) }
}

fn names(relay: &Relay) -> Vec<String> {
    listed(relay).into_iter().map(|[_, name, _]| name).collect()
}

#[test]
fn a_killed_relays_rooms_leave_the_list_and_its_players_meet_again_elsewhere() {
    let mut trio = Trio::start();
    // The first of each pair knows of no other relay but by being told.
    let public = [0, 2].map(|through| trio.enter::<Bomber>(through, JoinRequest::default()));
    let dying = trio.host_of(&public[0]);
    let ann = trio.room_on::<Sumo>(dying, calm("friends"));
    let bob = trio.enter::<Sumo>(dying, calm("friends"));
    let others = [1, 2].map(|step| (dying + step) % 3);
    let bystanders = others.map(|index| trio.room_on::<Sumo>(index, calm(&format!("on {index}"))));
    trio.relays.iter().for_each(|relay| eventually(4, || listed(relay).len()));

    let (dead, killed_at) = (url(&trio.relays[dying]), Instant::now());
    trio.kill(dying);
    for index in others {
        eventually(false, || listed(&trio.relays[index]).iter().any(|[.., relay]| *relay == dead));
    }
    let unlisted = killed_at.elapsed();
    assert!(unlisted < Duration::from_secs(10), "the lease is too long: {unlisted:?}");
    [&ann, &bob].iter().for_each(|page| page.await_welcome(2));
    public.iter().for_each(|page| page.await_welcome(2));
    println!("unlisted after {unlisted:.1?}, and all playing again after {:.1?}", killed_at.elapsed());
    assert_eq!((ann.last_welcome().1, ann.last_welcome()), ("friends".into(), bob.last_welcome()));
    assert_eq!(public[0].last_welcome(), public[1].last_welcome());
    bystanders.iter().for_each(Page::assert_undisturbed);
}

#[test]
fn a_relay_that_is_paused_past_its_lease_gives_up_only_the_name_that_was_taken() {
    let trio = Trio::start();
    // These two stay connected to it, as a page with a frozen tab would.
    let stay = |room: &str| {
        let mut socket =
            tungstenite::client(format!("ws://{}/ws?sent", trio.relays[0].address), trio.relays[0].tcp())
                .unwrap()
                .0;
        let greeting = (warpback_core::driver::Hello::of::<Sumo>(), calm(room));
        socket.send(Message::binary(warpback_core::driver::encode(&greeting))).unwrap();
        socket
    };
    let (mut old, _kept) = (stay("taken"), stay("kept"));
    eventually(vec!["kept".to_owned(), "taken".into()], || names(&trio.relays[1]));

    send_signal(&trio.relays[0].process, "STOP");
    eventually(0, || names(&trio.relays[1]).len());
    let ann = trio.enter::<Sumo>(1, calm("taken"));
    // This one waits in the paused relay's backlog, and is its first business.
    let early = Page::<Sumo>::open(&trio.relays[0], calm("taken"));
    send_signal(&trio.relays[0].process, "CONT");

    assert_eq!(closed(&mut old).0, 4017);
    early.await_welcome(1);
    assert_eq!(early.seen().welcomes, [ann.last_welcome()]);
    let rooms = [("kept", 0), ("taken", trio.host_of(&ann))]
        .map(|(name, on)| ["sumo".into(), name.into(), url(&trio.relays[on])]);
    trio.relays.iter().for_each(|relay| eventually(rooms.to_vec(), || listed(relay)));
    assert_eq!(trio.open_rooms("sumo").iter().sum::<f64>(), 2.0);
    ann.assert_undisturbed();
}

#[test]
fn without_redis_play_goes_on_and_an_empty_one_is_refilled() {
    let mut trio = Trio::start();
    let pages = [0, 1, 2].map(|index| trio.room_on::<Sumo>(index, calm(&format!("on {index}"))));
    trio.relays.iter().for_each(|relay| eventually(3, || listed(relay).len()));

    trio.redis.stop();
    for relay in &trio.relays {
        eventually(true, || relay.get("/healthz").1.starts_with("Redis is away"));
        eventually(true, || relay.log().contains("cannot use Redis"));
        assert!(relay.get("/healthz").0.contains("200") && relay.metric("redis_away") == 1.0);
    }
    eventually(vec!["on 0".to_owned()], || names(&trio.relays[0]));
    let joiners = [0, 1].map(|index| trio.enter::<Sumo>(0, calm(&format!("on {index}"))));
    assert_eq!(joiners.each_ref().map(|page| trio.host_of(page)), [0, 1]);
    let pairs = [0, 0, 1, 1].map(|through| trio.enter::<Bomber>(through, JoinRequest::default()));
    assert_eq!(
        [0, 2].map(|first| pairs[first].last_welcome()),
        [1, 3].map(|second| pairs[second].last_welcome())
    );
    let twins = [0, 1].map(|through| trio.enter::<Sumo>(through, calm("twice")));

    trio.redis.start_again();
    // Whichever relay is back first must not give away the others' names.
    eventually(true, || trio.relays.iter().any(|relay| relay.get("/healthz").1 == "ok\n"));
    for (through, relay) in trio.relays.iter().enumerate() {
        let watcher = trio.enter::<Sumo>(through, JoinRequest { spectate: true, ..calm("on 2") });
        assert_eq!(trio.host_of(&watcher), 2);
        eventually(("ok\n".into(), 6), || (relay.get("/healthz").1, listed(relay).len()));
        eventually(true, || relay.log().contains("Redis is in use again"));
    }
    eventually(true, || twins[0].last_welcome() == twins[1].last_welcome());
    pages.iter().chain(&joiners).for_each(Page::assert_undisturbed);
    assert!(pairs.iter().all(|page| page.seen().welcomes.len() == 1));
}

#[test]
fn a_redis_that_is_flushed_or_hangs_disturbs_no_room() {
    let mut trio = Trio::start();
    let page = trio.room_on::<Sumo>(0, JoinRequest { seats: Some(8), ..named("here") });
    trio.relays.iter().for_each(|relay| eventually(1, || listed(relay).len()));
    trio.redis.ask(&["FLUSHALL"]);
    assert_eq!(trio.host_of(&trio.enter::<Sumo>(1, named("here"))), 0);

    send_signal(&trio.redis.process, "STOP");
    assert_eq!([0, 1].map(|through| trio.host_of(&trio.enter::<Sumo>(through, named("here")))), [0, 0]);
    eventually(1.0, || trio.relays[2].metric("redis_away"));
    page.assert_undisturbed();

    // With Redis away, only a page can tell that a relay has died.
    trio.kill(0);
    assert_eq!(trio.host_of(&trio.enter::<Sumo>(2, named("here"))), 2);
    send_signal(&trio.redis.process, "CONT");
    eventually("ok\n".into(), || trio.relays[2].get("/healthz").1);
}
