//! Measures how steadily an honest client receives its ticks, first on an idle relay and then on an overloaded one.

use warpback_games::sumo::Sumo;
use warpback_harness::{Relay, Usage, Visitor, overload};

const SECONDS: f64 = 40.0;

fn main() {
    let relay = Relay::start();
    let mut honest = relay.join(Some(overload::ROOM));
    honest.await_welcome();
    let mut measure = |title: &str| {
        honest.assert_alive();
        let tick = |visitor: &Visitor<Sumo>| f64::from(visitor.client.state().unwrap().confirmed.tick);
        let start = honest.now();
        let first_tick = tick(&honest);
        let before = Usage::of(&relay);
        let mut gaps = Vec::new();
        while honest.now() - start < SECONDS * 1000.0 {
            let step_began = honest.now();
            honest.step(&mut |_| Default::default());
            gaps.push(honest.now() - step_began);
        }
        gaps.sort_by(f64::total_cmp);
        let after = Usage::of(&relay);
        println!(
            "{title}: {:.1} ticks a second; {:.0} ms between messages at the 99th percentile, {:.0} at worst; {} desyncs; \
             the relay took {:.0}% of a core and {:.0} MiB at most, with {} files open",
            (tick(&honest) - first_tick) * 1000.0 / (honest.now() - start),
            gaps[gaps.len() * 99 / 100],
            gaps[gaps.len() - 1],
            honest.client.stats().desyncs,
            (after.cpu_seconds - before.cpu_seconds) * 100.0 / SECONDS,
            after.peak_mib,
            after.files,
        );
    };
    measure("alone");
    let ((), floods) = overload::during(&relay, || measure("overloaded"));
    println!("{floods} floods were ended");
}
