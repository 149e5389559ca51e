//! Voxel's warps and bytes over many seeds, and the share of one core that a crowded world takes.

use std::time::{Duration, Instant};
use warpback_core::{
    Game, Seat, Setup, Things,
    math::{IVec2, IVec3, Vec2},
};
use warpback_games::voxel::{Block, CHUNKS, Voxel, hash};
use warpback_tests::{
    beat::{timed_beat, under_way},
    voxel::{conditions, joining},
};

const PLAYERS: u16 = 200;
const ZOMBIES: u16 = 2000;
const SECONDS: u32 = 30;

fn main() {
    for (rtt, stall) in [(0, 0), (150, 0), (300, 0), (300, 2000)] {
        let runs = (1..=10).map(|seed| {
            let mut sim = conditions(12, rtt, seed);
            (sim.seconds, sim.stall_ms) = (300, stall);
            sim.run::<Voxel>(|| ()).expect("the figures above are in range")
        });
        let (mut warps, mut desyncs, mut drift, mut down, mut up) = (0, 0, 0.0_f32, 0.0_f64, 0.0_f64);
        for run in runs {
            (warps, desyncs, drift) = (warps + run.warps, desyncs + run.desyncs, drift.max(run.drift_p99));
            (down, up) = (down.max(run.down_bytes_per_client_s), up.max(run.up_bytes_per_client_s));
        }
        println!(
            "12 people, 10 seeds of 300 s, {rtt} ms, stalls of {stall} ms: {warps} warps, {desyncs} desyncs; \
             at worst drift p99 {drift:.3} m, {down:.0} B/s down, {up:.0} up"
        );
    }
    for layers in [0, 4] {
        let (chunks, bytes) = joining(layers);
        println!("Joining {} edits: {chunks} of {CHUNKS} chunks, {bytes} bytes", layers * 512 * 512);
    }
    [158, 500].into_iter().for_each(grown);
    for is_spread in [true, false] {
        crowd(is_spread);
    }
}

/// Spread over the world, people wake every zombie. Together, each is told of all the others.
fn crowd(is_spread: bool) {
    let mut stepper = conditions(PLAYERS, 0, 1).stepper::<Voxel>().expect("the figures above are in range");
    stepper.room.state_mut().game.populate(ZOMBIES, &[]);
    stepper.run(1000);
    let (mut beats, mut fewest_awake) = (Vec::new(), u16::MAX);
    for second in 0..SECONDS {
        if is_spread && second % 3 == 0 {
            scatter(&mut stepper.room.state_mut().game);
        }
        beats.extend((0..20).map(|_| timed_beat(&mut stepper)));
        stepper.peers.iter_mut().for_each(|peer| peer.client.again());
        let mut things = 0;
        stepper.room.state().game.cover(|_, _, _| things += 1);
        fewest_awake = fewest_awake.min(things - CHUNKS - PLAYERS);
    }
    assert!(stepper.peers.iter().all(|peer| peer.client.stats().desyncs == 0));
    let share = |beat: Duration| 100.0 * beat.as_secs_f64() / 0.05;
    let mean = beats.iter().sum::<Duration>() / beats.len() as u32;
    beats.sort();
    println!(
        "{PLAYERS} people {}, at least {fewest_awake} of {ZOMBIES} zombies awake: the room takes {:.1}% of a core, \
         {:.1}% in the 99th beat of 100, {:.1}% in the worst",
        if is_spread { "spread out" } else { "together" },
        share(mean),
        share(beats[beats.len() * 99 / 100]),
        share(beats[beats.len() - 1]),
    );
}

fn scatter(game: &mut Voxel) {
    for seat in 0..PLAYERS {
        let plot = Vec2::new(f32::from(seat % 14), f32::from(seat / 14 % 14));
        let column: IVec2 = ((plot - 6.5) * 37.0).as_ivec2();
        game.respawn_in(Seat(seat), game.land.surface(column));
    }
}

/// What should grow with a world's edits, and what should not.
fn grown(side: i32) {
    let mut stepper = under_way::<Voxel>(12);
    let corner = IVec3::new(side / 2, 0, side / 2);
    let game = &mut stepper.room.state_mut().game;
    game.fill(IVec3::Y * 2 - corner, IVec3::Y * 5 + corner, |cell| Block::HOTBAR[hash(1, cell) as usize % 9]);
    let (started, parts) = (Instant::now(), game.save());
    let (saving, mut opened) = (started.elapsed(), Voxel::new(&Setup::new(8, 1)));
    let started = Instant::now();
    opened.restore(&parts).expect("it was just saved");
    let opening = started.elapsed();
    // The pages were not told of the fill, so they first take snapshots.
    stepper.run(5000);
    let beat = (0..200).map(|_| timed_beat(&mut stepper)).sum::<Duration>() / 200;
    println!(
        "{} edits: saved in {saving:.1?}, opened in {opening:.1?}; a beat with 12 people {beat:.1?}",
        4 * side * side
    );
}
