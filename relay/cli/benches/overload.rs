//! An honest page's ticks, alone and then under siege.

#![allow(dead_code, unused_imports, reason = "the harness is the tests'")]

#[path = "../tests/relay/harness.rs"]
mod harness;
#[path = "../tests/relay/siege.rs"]
mod siege;

use harness::*;

const SECONDS: f64 = 40.0;

fn main() {
    let relay = Relay::start();
    let mut honest = relay.join(Some(siege::ROOM));
    honest.welcome();
    let mut measure = |title: &str| {
        honest.assert_alive();
        let tick = |visitor: &Visitor<Sumo>| f64::from(visitor.client.state().unwrap().confirmed.tick);
        let (start, first, before, mut gaps) =
            (honest.now(), tick(&honest), siege::usage(&relay), Vec::new());
        while honest.now() - start < SECONDS * 1000.0 {
            let asked = honest.now();
            honest.turn(&mut |_| Default::default());
            gaps.push(honest.now() - asked);
        }
        gaps.sort_by(f64::total_cmp);
        let after = siege::usage(&relay);
        println!(
            "{title}: {:.1} ticks a second; {:.0} ms between messages at the 99th percentile, {:.0} at worst; {} desyncs; \
             the relay took {:.0}% of a core and {:.0} MiB at most, with {} files open",
            (tick(&honest) - first) * 1000.0 / (honest.now() - start),
            gaps[gaps.len() * 99 / 100],
            gaps[gaps.len() - 1],
            honest.client.stats().desyncs,
            (after.cpu_seconds - before.cpu_seconds) * 100.0 / SECONDS,
            after.peak_mib,
            after.files,
        );
    };
    measure("alone");
    let ((), floods) = siege::besiege(&relay, || measure("under siege"));
    println!("{floods} floods were ended");
}
