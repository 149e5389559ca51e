//! Overloads a relay that a test has started, with idle connections, clients that never read, and floods of frames.

use crate::Relay;
use std::{
    io::Write,
    net::TcpStream,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::atomic::{AtomicBool, Ordering},
    thread,
    time::{Duration, Instant},
};
use tokio_tungstenite::tungstenite::{Message, WebSocket};
use warpback_core::driver::{ClientMessage, JoinRequest, encode};
use warpback_games::{snake::Arena, sumo::Sumo};

/// The sumo room that the load joins as spectators. The caller must have opened it.
pub const ROOM: &str = "honest";
const IDLE_CONNECTIONS: usize = 1000;
const STALLED_READERS: usize = 200;
/// The load ends after this long even if the caller's work does not.
const MAX_DURATION: Duration = Duration::from_secs(120);

/// The first byte of a WebSocket frame, for each kind that is written raw here.
const WHOLE_BINARY: u8 = 0x82;
const PING: u8 = 0x89;
const FIRST_FRAGMENT: u8 = 0x02;
const NEXT_FRAGMENT: u8 = 0x00;

/// Returns a client's request for a snapshot.
pub fn resync() -> Message {
    Message::binary(encode(&ClientMessage::<Sumo>::Resync { stamp: 0 }))
}

/// Returns the raw frames of a message that never ends: an empty first fragment, and `count` more.
pub fn empty_fragments(count: usize) -> Vec<u8> {
    [raw_frame(FIRST_FRAGMENT, &[]), raw_frame(NEXT_FRAGMENT, &[]).repeat(count)].concat()
}

/// Returns a client's frame with a payload of under 126 bytes. Its mask is zero, which leaves the payload as it is.
fn raw_frame(first_byte: u8, payload: &[u8]) -> Vec<u8> {
    const IS_MASKED: u8 = 0x80;
    [&[first_byte, IS_MASKED | payload.len() as u8, 0, 0, 0, 0], payload].concat()
}

/// Runs `work` while the relay is overloaded. Returns its result, and how many flooding connections were opened.
pub fn during<T>(relay: &Relay, work: impl FnOnce() -> T) -> (T, usize) {
    let is_over = AtomicBool::new(false);
    let started = Instant::now();
    let is_running = || !is_over.load(Ordering::Relaxed) && started.elapsed() < MAX_DURATION;
    let mut idle = idle_connections(relay);
    let mut stalled = stalled_readers(relay);
    let floods = [
        raw_frame(WHOLE_BINARY, &resync().into_data()).repeat(3000),
        raw_frame(PING, &[]).repeat(3000),
        empty_fragments(3000),
    ];
    thread::scope(|scope| {
        scope.spawn(|| {
            for round in (1..).take_while(|_| is_running()) {
                // The stalled readers ask for snapshots as often as the rate limit allows.
                for socket in &mut stalled {
                    socket.send(resync()).ok();
                }
                thread::sleep(Duration::from_millis(500));
                // The idle connections are replaced before the relay would time them out.
                if round % 16 == 0 {
                    idle = idle_connections(relay);
                }
            }
        });
        let flooders = floods.each_ref().map(|frames| scope.spawn(|| flood(relay, frames, is_running)));
        // The threads must be stopped even if the work panics, or the scope would wait for them.
        let outcome = catch_unwind(AssertUnwindSafe(work));
        is_over.store(true, Ordering::Relaxed);
        (outcome.unwrap(), flooders.map(|flooder| flooder.join().unwrap()).iter().sum())
    })
}

fn spectator_request() -> JoinRequest {
    JoinRequest { room: Some(ROOM.into()), spectate: true, ..JoinRequest::default() }
}

/// Opens connections that send nothing, from four addresses.
fn idle_connections(relay: &Relay) -> Vec<TcpStream> {
    (0..IDLE_CONNECTIONS).map(|number| relay.tcp_from(10 + (number % 4) as u8)).collect()
}

/// Joins clients that will never read. Half watch [`ROOM`], and half play snake, whose snapshots are the largest.
fn stalled_readers(relay: &Relay) -> Vec<WebSocket<TcpStream>> {
    let join = |number: usize| match number % 2 {
        0 => relay.visit_on::<Sumo>(relay.tcp_from(20), spectator_request()).socket,
        _ => relay.visit_on::<Arena>(relay.tcp_from(21), JoinRequest::default()).socket,
    };
    (0..STALLED_READERS).map(join).collect()
}

/// Writes `frames` over and over, and reconnects whenever the relay closes the socket. Returns how often it connected.
fn flood(relay: &Relay, frames: &[u8], is_running: impl Fn() -> bool) -> usize {
    let mut connections = 0;
    while is_running() {
        let mut socket = relay.visit::<Sumo>(spectator_request()).socket;
        while is_running() && socket.get_mut().write_all(frames).is_ok() {}
        connections += 1;
    }
    connections
}
