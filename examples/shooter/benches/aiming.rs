//! Measures how often the room agrees with what a shooter sees, for `docs/aiming.md`.
//!
//! Scripted players play over simulated links, on a stepped clock. So these are counts and not timings,
//! and they are the same on any machine. The stepper is the kit's own, and is not a public interface.

use shooter::rules::{Phase, Shooter, tuning::RELOAD_TICKS};
use std::collections::BTreeSet;
use warpback_core::{
    Seat,
    driver::{GameState, PredictionStats, Sim, SimError},
};

const SECONDS: u32 = 1200;
const JITTER_MS: u32 = 10;
/// A late input moves a shot by a tick or two. Within this many ticks, it is still the same shot.
const SAME_SHOT_TICKS: u32 = RELOAD_TICKS / 2;

/// Shots that have hit, each as its owner, its victim and the tick on which it was fired.
#[derive(Default)]
struct Hits(BTreeSet<(Seat, Seat, u32)>);

impl Hits {
    /// Notes the hits of one seat's shots that are at most `max_age` ticks old in this state.
    fn note(&mut self, state: &GameState<Shooter>, owner: Seat, max_age: u32) {
        if state.game.phase == Phase::Demo {
            return;
        }
        for shot in state.game.shots.iter().filter(|shot| shot.owner == owner) {
            let impact = shot.impact.filter(|impact| impact.age <= max_age);
            if let Some(victim) = impact.and_then(|impact| impact.victim) {
                self.0.insert((owner, victim, state.tick - shot.age));
            }
        }
    }

    /// Returns the percentage of these that are also among the others.
    fn percent_in(&self, others: &Self) -> f64 {
        let is_shared = |&&(owner, victim, tick): &&(Seat, Seat, u32)| {
            let near =
                (owner, victim, tick - SAME_SHOT_TICKS)..=(owner, victim, tick + SAME_SHOT_TICKS);
            others.0.range(near).next().is_some()
        };
        100.0 * self.0.iter().filter(is_shared).count() as f64 / self.0.len() as f64
    }
}

fn main() -> Result<(), SimError> {
    for (title, players) in [("Eight people", 8), ("One person and seven bots", 1)] {
        println!("\n{title}\n");
        println!(
            "| Round trip, ms | Hits seen | Seen and counted, % | Counted but not seen, % \
             | Others' error p99, px | Down, B/s | Up, B/s |"
        );
        println!("|---|---|---|---|---|---|---|");
        for rtt_ms in [0, 50, 100, 200, 300] {
            measure(players, rtt_ms)?;
        }
    }
    Ok(())
}

fn measure(players: u16, rtt_ms: u32) -> Result<(), SimError> {
    let mut sim = Sim::default();
    sim.players = players;
    sim.rtt_ms = rtt_ms;
    sim.jitter_ms = JITTER_MS.min(rtt_ms);
    let mut stepper = sim.stepper::<Shooter>()?;

    let (mut seen, mut counted) = (Hits::default(), Hits::default());
    for ms in 0..SECONDS * 1000 {
        stepper.run(1);
        for peer in &mut stepper.peers {
            peer.notices.clear();
            if ms % 1000 == 0 {
                peer.client.again();
            }
            if let (Some(seat), Some(state)) = (peer.client.seat(), peer.client.state()) {
                // An older impact has come from a correction, after the page drew the shot flying past.
                seen.note(&state.predicted, seat, 1);
                counted.note(stepper.room.state(), seat, u32::MAX);
            }
        }
    }

    let stats = stepper.peers.iter().map(|peer| peer.client.stats());
    assert!(stats.clone().all(|stats| stats.desyncs == 0));
    let (_, others_error) = PredictionStats::errors_p99(stats);
    let client_seconds = u64::from(players) * u64::from(SECONDS);
    let down = stepper
        .peers
        .iter()
        .map(|peer| peer.down_bytes)
        .sum::<u64>()
        / client_seconds;
    let up = stepper.peers.iter().map(|peer| peer.up_bytes).sum::<u64>() / client_seconds;
    println!(
        "| {rtt_ms} | {} | {:.1} | {:.1} | {others_error:.1} | {down} | {up} |",
        seen.0.len(),
        seen.percent_in(&counted),
        100.0 - counted.percent_in(&seen),
    );
    Ok(())
}
