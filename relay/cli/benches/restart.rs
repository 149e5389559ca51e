//! Measures a relay's disk use under load, and how soon its rooms are back after a stop and after a kill.

use serde_json::Value;
use std::{
    fs,
    path::Path,
    process::Stdio,
    thread::sleep,
    time::{Duration, Instant},
};
use warpback_harness::{Relay, redis::free_port, warpback};

/// Each game and its clients. Snake's are one full arena.
const CROWDS: [(&str, u32); 2] = [("sumo", 3000), ("snake", 1000)];
/// Disk use is sampled each second, for this many spans. A span is two checkpoints long.
const SPANS: usize = 3;
const SPAN_SECONDS: usize = 20;
const LOAD_SECONDS: usize = SPANS * SPAN_SECONDS + 40;
const PATIENCE: Duration = Duration::from_secs(90);

fn main() {
    for signal in ["TERM", "KILL"] {
        let (data, address) = (tempfile::tempdir().unwrap(), format!("127.0.0.1:{}", free_port()));
        let start = || Relay::start_from(warpback(&["--listen", &address, "--data"]).arg(data.path()));
        let mut relay = start();
        let loads = CROWDS.map(|(game, clients)| {
            let flags = format!(
                "load http://{address} {game} --clients {clients} --seconds {LOAD_SECONDS} --verify 4 --json"
            );
            warpback(&flags.split(' ').collect::<Vec<_>>())
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .unwrap()
        });
        let clients = CROWDS.iter().map(|(_, clients)| f64::from(*clients)).sum();
        await_total(&relay, "clients", clients);
        let peaks = [(); SPANS].map(|()| peak_mib(data.path()));
        let rooms = total(&relay, "rooms");
        println!(
            "{clients} clients in {rooms} rooms; most MiB on disk in each {SPAN_SECONDS} s: {peaks:.1?}"
        );

        relay.stop_with(signal);
        let started = Instant::now();
        let relay = start();
        while relay.log().matches("room opened").count() < rooms as usize {
            assert!(started.elapsed() < PATIENCE, "{}", relay.log());
            sleep(Duration::from_millis(20));
        }
        println!("after {signal}, all rooms are back in {:.2} s", started.elapsed().as_secs_f64());
        assert!(!relay.log().contains("starts a new match"));

        // `load` follows a relay that stops cleanly. It takes a kill for a fault, and gives up.
        if signal == "TERM" {
            await_total(&relay, "clients", clients);
            println!("and all clients in {:.2} s", started.elapsed().as_secs_f64());
        }
        for load in loads {
            let output = load.wait_with_output().unwrap();
            if signal == "TERM" {
                let report: Value = serde_json::from_slice(&output.stdout).unwrap();
                assert!(output.status.success() && report["seats_lost"] == 0, "{report}");
            }
        }
    }
}

fn total(relay: &Relay, metric: &str) -> f64 {
    CROWDS.iter().map(|(game, _)| relay.metric(&format!("{metric}{{game=\"{game}\"}}"))).sum()
}

fn await_total(relay: &Relay, metric: &str, wanted: f64) {
    let began = Instant::now();
    while total(relay, metric) < wanted {
        assert!(began.elapsed() < PATIENCE, "only {} {metric} of {wanted}", total(relay, metric));
        sleep(Duration::from_millis(100));
    }
}

/// Watches a folder for one span, and returns the most that it held.
fn peak_mib(folder: &Path) -> f64 {
    let sample = |_| {
        sleep(Duration::from_secs(1));
        let files = fs::read_dir(folder).unwrap().filter_map(|file| file.ok()?.metadata().ok());
        files.map(|file| file.len()).sum::<u64>()
    };
    (0..SPAN_SECONDS).map(sample).max().unwrap() as f64 / f64::from(1 << 20)
}
