//! Measures what loss does to play, on the simulated link with one socket and with two. These are counts, not timings.

use warpback_core::driver::Sim;
use warpback_games::{snake::Arena, sumo::Sumo, voxel::Voxel};
use warpback_tests::unfair_deaths;

fn main() -> anyhow::Result<()> {
    println!("| Link | Sumo's drift | Others' error | Snake's unfair deaths | Voxel's warps |");
    println!("|---|---|---|---|---|");
    for (title, rtt_ms, loss_percent, sockets) in [
        ("100 ms, clean", 100, 0.0, 1),
        ("170 ms, clean", 170, 0.0, 1),
        ("100 ms, 3% loss, one socket", 100, 3.0, 1),
        ("100 ms, 3% loss, two sockets", 100, 3.0, 2),
    ] {
        let mut sim = Sim::default();
        (sim.rtt_ms, sim.jitter_ms, sim.seconds) = (rtt_ms, 10, 600);
        (sim.loss_percent, sim.sockets) = (loss_percent, Some(sockets));
        let (sumo, voxel) = (sim.run::<Sumo>(|| ())?, sim.run::<Voxel>(|| ())?);
        (sim.players, sim.seconds) = (50, 240);
        let (deaths, unfair) = unfair_deaths(sim.stepper::<Arena>()?, sim.seconds);
        println!(
            "| {title} | {:.1} | {:.1} | {unfair} of {deaths}, {:.1}% | {} |",
            sumo.drift_p99,
            sumo.others_error_p99,
            100.0 * f64::from(unfair) / f64::from(deaths),
            voxel.warps
        );
    }
    Ok(())
}
