//! Measures what 250 open front pages add to a relay that has 2,000 rooms, and its memory a minute after all have left.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    thread::sleep,
    time::{Duration, Instant},
};
use tokio_tungstenite::tungstenite::Message;
use warpback_core::driver::{ClientMessage, JoinRequest, encode};
use warpback_games::bomber::Bomber;
use warpback_harness::{Relay, Usage, header};

const ROOMS: usize = 2000;
const PAGES: usize = 250;
/// This is what `www/arcade/lobby.js` asks for, and how often.
const FRONT_PAGE: &str = "/api/rooms?sort=players&per_address=3&limit=50";
const POLL: Duration = Duration::from_secs(3);
const POLLS_PER_SPAN: u32 = 4;
/// The spans with and without pages take turns, so that a change in the machine's speed falls on both.
const ROUNDS: usize = 3;

fn main() {
    let relay = Relay::start_with(&["--max-rooms", "2500"]);
    sleep(Duration::from_secs(6));
    let idle_mib = Usage::of(&relay).resident_mib;
    // These rooms wait for an opponent and cost little, so that the pages' part is not lost in the noise.
    let open = |number| {
        let mut visitor = relay
            .visit::<Bomber>(JoinRequest { room: Some(format!("room {number}")), ..JoinRequest::default() });
        assert_eq!(visitor.refusal(), None);
        visitor.socket
    };
    let mut sockets: Vec<_> = (0..ROOMS).map(open).collect();

    let mut results = [(None, Vec::new()), (Some(FRONT_PAGE), Vec::new()), (Some("/api/rooms"), Vec::new())];
    for _ in 0..ROUNDS {
        for (path, percents) in &mut results {
            // A socket that says nothing for 30 s is closed.
            for socket in &mut sockets {
                socket.send(Message::binary(encode(&ClientMessage::<Bomber>::Pause))).unwrap();
            }
            sleep(Duration::from_secs(1));
            percents.push(measure(&relay, *path));
        }
    }
    assert_eq!(relay.metric(r#"rooms{game="bomber"}"#), ROOMS as f64);
    let mean = |percents: &[f64]| percents.iter().sum::<f64>() / percents.len() as f64;
    println!("{ROOMS} rooms alone: {:.1?} percent of a core", results[0].1);
    for (path, percents) in &results[1..] {
        let (path, added) = (path.unwrap(), mean(percents) - mean(&results[0].1));
        let bytes = relay.get_with(path, "accept-encoding: gzip, br").1.len();
        println!(
            "with {PAGES} pages on {path}: {percents:.1?}, which adds {added:.1}; {bytes} bytes an answer"
        );
    }

    let peak_mib = Usage::of(&relay).peak_mib;
    drop(sockets);
    sleep(Duration::from_secs(60));
    let after_mib = Usage::of(&relay).resident_mib;
    println!(
        "memory: {idle_mib:.0} MiB idle, {peak_mib:.0} at most, {after_mib:.0} a minute after everyone has left"
    );
}

/// Returns the relay's CPU in percent of a core while the pages poll this path. They send no ETag, as if the list had
/// changed each time.
fn measure(relay: &Relay, path: Option<&str>) -> f64 {
    let mut pages: Vec<Option<TcpStream>> = (0..PAGES).map(|_| None).collect();
    let (started, before) = (Instant::now(), Usage::of(relay).cpu_seconds);
    for turn in 0..POLLS_PER_SPAN * PAGES as u32 {
        sleep((POLL * (turn + 1) / PAGES as u32).saturating_sub(started.elapsed()));
        let (Some(path), page) = (path, &mut pages[turn as usize % PAGES]) else { continue };
        // A browser keeps its connection until the relay closes it.
        if page.as_ref().and_then(|tcp| fetch(tcp, path)).is_none() {
            fetch(page.insert(relay.tcp()), path).unwrap();
        }
    }
    (Usage::of(relay).cpu_seconds - before) * 100.0 / started.elapsed().as_secs_f64()
}

fn fetch(mut tcp: &TcpStream, path: &str) -> Option<()> {
    tcp.write_all(
        format!("GET {path} HTTP/1.1\r\nhost: relay\r\naccept-encoding: gzip, br\r\n\r\n").as_bytes(),
    )
    .ok()?;
    let (mut reader, mut head) = (BufReader::new(tcp), String::new());
    while !head.ends_with("\r\n\r\n") {
        reader.read_line(&mut head).ok().filter(|length| *length > 0)?;
    }
    reader.read_exact(&mut vec![0; header(&head, "content-length").parse().ok()?]).ok()
}
