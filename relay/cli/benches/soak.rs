//! Plays all five games for 20 minutes with constant joining and leaving. It fails unless the relay's memory, tasks and
//! open files level off.

use std::{
    thread,
    time::{Duration, Instant},
};
use warpback_core::Dice;
use warpback_harness::{Relay, Usage, eventually, warpback};

const MINUTES: u64 = 20;
const SAMPLES_PER_MINUTE: u64 = 12;
/// Each game, and the most clients in one `warpback load` run. Two threads for each game start such runs, one after
/// another.
const CROWDS: [(&str, u32); 5] = [("sumo", 24), ("snake", 12), ("race", 6), ("bomber", 6), ("voxel", 4)];
/// The limit on a figure's mean in the last quarter of the time, as a multiple of its mean in the second quarter.
const MAX_GROWTH: f64 = 1.15;

fn main() {
    let (relay, started) = (Relay::start(), Instant::now());
    let sample = || {
        let usage = Usage::of(&relay);
        [usage.resident_mib, relay.metric("tasks"), usage.files as f64]
    };
    let idle = sample();
    let churn = |seed: u64| {
        let ((game, most), mut dice, mut joins) = (CROWDS[seed as usize / 2], Dice::new(seed), 0);
        while started.elapsed().as_secs() < 60 * MINUTES {
            let (clients, seconds) = (1 + dice.below(most), 2 + dice.below(14));
            let flags = format!(
                "load http://{} {game} --clients {clients} --seconds {seconds} --verify 3",
                relay.address
            );
            let run = warpback(&flags.split(' ').collect::<Vec<_>>()).output().unwrap();
            assert!(
                run.status.success(),
                "{flags}: {}",
                String::from_utf8_lossy(&[run.stdout, run.stderr].concat())
            );
            joins += clients;
        }
        joins
    };
    let (samples, joins) = thread::scope(|scope| {
        let crowds: Vec<_> = (0..10).map(|seed| scope.spawn(move || churn(seed))).collect();
        let samples = (0..MINUTES * SAMPLES_PER_MINUTE).map(|_| {
            thread::sleep(Duration::from_secs(60 / SAMPLES_PER_MINUTE));
            sample()
        });
        (samples.collect::<Vec<_>>(), crowds.into_iter().map(|crowd| crowd.join().unwrap()).sum::<u32>())
    });
    eventually(0, || relay.json("/api/rooms")["rooms"].as_array().unwrap().len());
    let after = sample();
    println!("{joins} joins in {MINUTES} minutes, with none refused or dropped, and no desync");
    let growths = [0, 1, 2].map(|figure| {
        let mean = |quarter: &[[f64; 3]]| {
            quarter.iter().map(|sample| sample[figure]).sum::<f64>() / quarter.len() as f64
        };
        let means: Vec<_> = samples.chunks(samples.len() / 4).map(mean).collect();
        let name = ["MiB", "tasks", "files"][figure];
        println!(
            "{name}: {:.0} before, {means:.1?} in each quarter, {:.0} after",
            idle[figure], after[figure]
        );
        means[3] / means[1]
    });
    assert!(growths.iter().all(|growth| *growth < MAX_GROWTH), "growth of {growths:.2?}");
    assert!(after[1] <= idle[1] + 1.0 && after[2] <= idle[2] + 1.0, "tasks or files are left over");
}
