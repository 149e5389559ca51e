//! Bad company for a relay that a test has started: idle connections, readers that never read, and flooders.

use super::harness::*;
use std::{
    fs,
    sync::atomic::{AtomicBool, Ordering},
    thread,
};
use warpback_core::driver::{ClientMessage, encode};
use warpback_games::snake::Arena;

/// The room that they pick on.
pub const ROOM: &str = "honest";
const IDLE: usize = 1000;
const DEAF: usize = 200;
/// It ends by itself even if what it runs beside does not.
const LONGEST: Duration = Duration::from_secs(120);

pub struct Usage {
    pub cpu_seconds: f64,
    #[allow(dead_code, reason = "the soak reads it")]
    pub resident_mib: f64,
    pub peak_mib: f64,
    pub files: usize,
}

/// As Linux counts it.
pub fn usage(relay: &Relay) -> Usage {
    let folder = format!("/proc/{}", relay.process.id());
    let [stat, status] =
        ["stat", "status"].map(|file| fs::read_to_string(format!("{folder}/{file}")).unwrap());
    let numbers =
        |text: &str, place: usize| text.split_whitespace().nth(place).unwrap().parse::<f64>().unwrap();
    let mib = |name| numbers(status.split_once(name).unwrap().1, 0) / 1024.0;
    Usage {
        cpu_seconds: (numbers(&stat, 13) + numbers(&stat, 14)) / 100.0,
        resident_mib: mib("VmRSS:"),
        peak_mib: mib("VmHWM:"),
        files: fs::read_dir(format!("{folder}/fd")).unwrap().count(),
    }
}

pub fn resync() -> Message {
    Message::binary(encode(&ClientMessage::<Sumo>::Resync { stamp: 0 }))
}

/// The start of a message that never ends.
pub fn empty_fragments(count: usize) -> Vec<u8> {
    [[0x02, 0x80, 0, 0, 0, 0].to_vec(), [0x00, 0x80, 0, 0, 0, 0].repeat(count)].concat()
}

/// Runs `meanwhile` under siege, and also returns how many floods there were.
pub fn besiege<T>(relay: &Relay, meanwhile: impl FnOnce() -> T) -> (T, usize) {
    let (is_over, started) = (AtomicBool::new(false), Instant::now());
    let goes_on = || !is_over.load(Ordering::Relaxed) && started.elapsed() < LONGEST;
    let watching = || JoinRequest { room: Some(ROOM.into()), spectate: true, ..JoinRequest::default() };
    let idle = || (0..IDLE).map(|number| relay.tcp_from(10 + (number % 4) as u8)).collect::<Vec<_>>();
    // Half are in snake, whose snapshots are the largest, and they ask for one as often as they may.
    let deaf = |number: usize| match number % 2 {
        0 => relay.visit_on::<Sumo>(relay.tcp_from(20), watching()).socket,
        _ => relay.visit_on::<Arena>(relay.tcp_from(21), JoinRequest::default()).socket,
    };
    let (mut idlers, mut deaf) = (idle(), (0..DEAF).map(deaf).collect::<Vec<_>>());
    let masked = |head: [u8; 2], body: &[u8]| [&head[..], &[0; 4], body].concat().repeat(3000);
    let floods =
        [masked([0x82, 0x82], &resync().into_data()), masked([0x89, 0x80], &[]), empty_fragments(3000)];
    thread::scope(|scope| {
        scope.spawn(|| {
            for round in (1..).take_while(|_| goes_on()) {
                deaf.iter_mut().for_each(|socket| drop(socket.send(resync())));
                thread::sleep(Duration::from_millis(500));
                // Before the relay would close them.
                if round % 16 == 0 {
                    idlers = idle();
                }
            }
        });
        let flooders = floods.each_ref().map(|flood| {
            scope.spawn(|| {
                let flood_once = || {
                    let mut socket = relay.visit::<Sumo>(watching()).socket;
                    while goes_on() && socket.get_mut().write_all(flood).is_ok() {}
                };
                std::iter::from_fn(|| goes_on().then(flood_once)).count()
            })
        });
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(meanwhile));
        is_over.store(true, Ordering::Relaxed);
        (outcome.unwrap(), flooders.map(|flooder| flooder.join().unwrap()).iter().sum())
    })
}
