//! Measures honest players in all five games, first by themselves and then while one address takes all that it can. It
//! ends with the relay's memory a minute after everyone has left.

use serde_json::Value;
use std::{
    process::Stdio,
    sync::atomic::{AtomicBool, Ordering},
    thread::{self, sleep},
    time::{Duration, Instant},
};
use tokio_tungstenite::tungstenite::{Message, WebSocket};
use warpback_core::{
    Game,
    driver::{ClientMessage, JoinRequest, LevelSpec, encode},
};
use warpback_games::{bomber::Bomber, race::Race, snake::Arena, sumo::Sumo, voxel::Voxel};
use warpback_harness::{Relay, Usage, Visitor, exchange, overload, warpback};

const SECONDS: u64 = 30;
/// Each game, and how many honest players it has.
const CROWDS: [(&str, u32); 5] = [("sumo", 8), ("snake", 8), ("race", 6), ("bomber", 2), ("voxel", 4)];
const RUDE: u8 = 66;
const COURSE: &[u8] = include_bytes!("../../../tests/course/files/hairpins.png");
/// The rude address is at it for this long before the measurement, by when it has used up its bursts.
const HEAD_START: Duration = Duration::from_secs(60);
const MAX_DURATION: Duration = Duration::from_secs(300);

type Socket = WebSocket<std::net::TcpStream>;

fn main() {
    let relay = Relay::start_with_admin(&[]);
    sleep(Duration::from_secs(6));
    let idle_mib = Usage::of(&relay).resident_mib;
    measure(&relay, "alone");

    let (is_over, started) = (AtomicBool::new(false), Instant::now());
    let is_running = || !is_over.load(Ordering::Relaxed) && started.elapsed() < MAX_DURATION;
    thread::scope(|scope| {
        scope.spawn(|| grab_everything(&relay, is_running));
        scope.spawn(|| pester(&relay, is_running));
        scope.spawn(|| ask_for_slow_work(&relay, is_running));
        sleep(HEAD_START);
        measure(&relay, "beside one rude address");
        let rooms = relay.admin(&format!("GET rooms?q=127.0.1.{RUDE}"), Value::Null);
        let of_game =
            |game: &str| rooms["rooms"].as_array().unwrap().iter().filter(|it| it["game"] == game).count();
        let worlds = relay.admin("GET worlds", Value::Null)["worlds"].as_array().unwrap().len();
        println!("it holds {:?}; {worlds} worlds are stored", CROWDS.map(|(game, _)| (game, of_game(game))));
        let refusals = [
            ("a named room", enter::<Sumo>(&relay, 1, "honest").refusal()),
            ("an arena", enter::<Arena>(&relay, 1, "honest").refusal()),
            ("a world", enter::<Voxel>(&relay, 1, "honest").refusal()),
            ("the room that it opened with one seat", enter::<Sumo>(&relay, 2, "regulars").refusal()),
        ];
        is_over.store(true, Ordering::Relaxed);
        for (what, refusal) in refusals {
            println!(
                "an honest visitor asks for {what}: {}",
                refusal.map_or("in".into(), |(_, reason)| reason)
            );
        }
    });

    let peak_mib = Usage::of(&relay).peak_mib;
    sleep(Duration::from_secs(60));
    let after_mib = Usage::of(&relay).resident_mib;
    println!(
        "memory: {idle_mib:.0} MiB idle, {peak_mib:.0} at most, {after_mib:.0} a minute after everyone has left"
    );
}

fn enter<G: Game>(relay: &Relay, address: u8, room: &str) -> Visitor<G> {
    relay.visit_on(relay.tcp_from(address), JoinRequest { room: Some(room.into()), ..JoinRequest::default() })
}

/// Has `warpback load` play all the games at once, and watches one more sumo player's messages meanwhile.
fn measure(relay: &Relay, title: &str) {
    let loads = CROWDS.map(|(game, clients)| {
        let flags =
            format!("load http://{} {game} --clients {clients} --seconds {SECONDS} --json", relay.address);
        let mut load = warpback(&flags.split(' ').collect::<Vec<_>>());
        load.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
    });
    let mut player = relay.join(None);
    player.await_welcome();
    let (before, mut worst_gap_ms) = (Usage::of(relay), 0.0_f64);
    while player.now() < SECONDS as f64 * 1000.0 {
        let began = player.now();
        player.step(&mut |_| Default::default());
        worst_gap_ms = worst_gap_ms.max(player.now() - began);
    }
    let percent = (Usage::of(relay).cpu_seconds - before.cpu_seconds) * 100.0 / SECONDS as f64;
    println!(
        "{title}: {percent:.0}% of a core; a sumo player's longest gap is {worst_gap_ms:.0} ms; {}",
        relay.get("/healthz").1.trim()
    );
    for ((game, _), load) in CROWDS.iter().zip(loads) {
        let report: Value = serde_json::from_slice(&load.wait_with_output().unwrap().stdout).unwrap();
        let ticks = report["tick_hz"].as_f64().unwrap();
        let [connected, dropped, desyncs] = ["connected", "dropped", "desyncs"].map(|key| &report[key]);
        println!(
            "  {game}: {ticks:.1} ticks a second; {connected} connected, {dropped} dropped, {desyncs} desyncs"
        );
    }
}

/// Squats a room, and then asks for arenas, worlds and rooms over and over. It keeps every one that it gets but the
/// worlds, which it locks and leaves.
fn grab_everything(relay: &Relay, is_running: impl Fn() -> bool) {
    let squat = JoinRequest { room: Some("regulars".into()), seats: Some(1), ..JoinRequest::default() };
    let mut held: Vec<Socket> = vec![relay.visit_on::<Sumo>(relay.tcp_from(RUDE), squat).socket];
    for round in (0..).take_while(|_| is_running()) {
        let name = format!("rude {round}");
        held.extend(hold(enter::<Arena>(relay, RUDE, &name)));
        let mut maker = enter::<Voxel>(relay, RUDE, &name);
        if maker.refusal().is_none() {
            maker.client.lock(true);
            maker.client.leave();
            maker.flush();
        }
        if round > 24 {
            held.extend(hold(enter::<Race>(relay, RUDE, &name)));
            held.extend(hold(enter::<Bomber>(relay, RUDE, &name)));
        }
        // A socket that says nothing for 30 s is closed.
        for socket in &mut held {
            socket.send(Message::binary(encode(&ClientMessage::<Sumo>::Pause))).ok();
        }
        sleep(Duration::from_millis(500));
    }
}

fn hold<G: Game>(mut visitor: Visitor<G>) -> Option<Socket> {
    visitor.refusal().is_none().then_some(visitor.socket)
}

/// Asks for the largest QR codes, and brings one course after another to a room.
fn ask_for_slow_work(relay: &Relay, is_running: impl Fn() -> bool) {
    let qr = format!("GET /qr?text={}", "x".repeat(1024));
    let source = warpback_course::import(COURSE).unwrap().source;
    for round in (0..).take_while(|_| is_running()) {
        for _ in 0..10 {
            exchange(relay.tcp_from(RUDE), &qr, "accept: */*", "");
            sleep(Duration::from_millis(20));
        }
        let level =
            Some(LevelSpec { source: source.clone(), is_reversed: round % 2 == 0, ..LevelSpec::default() });
        let request = JoinRequest { room: Some("track".into()), level, ..JoinRequest::default() };
        let mut bringer = relay.visit_on::<Race>(relay.tcp_from(RUDE), request);
        if bringer.refusal().is_none() {
            bringer.client.leave();
            bringer.flush();
        }
    }
}

/// Guesses codes and tokens, asks for the whole list of rooms, and sends broken frames.
fn pester(relay: &Relay, is_running: impl Fn() -> bool) {
    for round in (0..).take_while(|_| is_running()) {
        for path in ["/api/rooms/k3x-9bq", "/api/admin/players", &format!("/api/rooms?offset={round}")] {
            exchange(relay.tcp_from(RUDE), &format!("GET {path}"), "authorization: Bearer guess", "");
        }
        if round % 50 == 0 {
            let mut socket = relay.socket_on(relay.tcp_from(RUDE));
            std::io::Write::write_all(socket.get_mut(), &overload::empty_fragments(10_000)).ok();
        }
        sleep(Duration::from_millis(10));
    }
}
