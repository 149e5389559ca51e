//! Measures voxel's warps and bandwidth over many seeds, and the share of one core that a crowded world takes.

use std::time::{Duration, Instant};
use warpback_core::{
    Game, Seat, Setup, Things,
    math::{IVec2, IVec3, Vec2},
};
use warpback_games::voxel::{Block, CHUNKS, Voxel, hash};
use warpback_tests::{
    metering::{running_match, timed_batch},
    voxel::{join_cost, voxel_sim},
};

const PLAYERS: u16 = 200;
const ZOMBIES: u16 = 2000;
const SECONDS: u32 = 30;

fn main() {
    for (rtt, stall) in [(0, 0), (150, 0), (300, 0), (300, 2000)] {
        let runs = (1..=10).map(|seed| {
            let mut sim = voxel_sim(12, rtt, seed);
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
        let (chunks, bytes) = join_cost(layers);
        println!("Joining {} edits: {chunks} of {CHUNKS} chunks, {bytes} bytes", layers * 512 * 512);
    }
    [158, 500].into_iter().for_each(time_edited_world);
    for is_spread in [true, false] {
        time_crowd(is_spread);
    }
}

/// Times a room of 200 players, in one of two worst cases. Spread over the world, they wake every zombie. Together,
/// each is sent all the others.
fn time_crowd(is_spread: bool) {
    let mut stepper = voxel_sim(PLAYERS, 0, 1).stepper::<Voxel>().expect("the figures above are in range");
    stepper.room.state_mut().game.populate(ZOMBIES, &[]);
    stepper.run(1000);
    let (mut batches, mut fewest_awake) = (Vec::new(), u16::MAX);
    for second in 0..SECONDS {
        if is_spread && second % 3 == 0 {
            scatter(&mut stepper.room.state_mut().game);
        }
        batches.extend((0..20).map(|_| timed_batch(&mut stepper)));
        stepper.peers.iter_mut().for_each(|peer| peer.client.again());
        let mut things = 0;
        stepper.room.state().game.cover(|_, _, _| things += 1);
        fewest_awake = fewest_awake.min(things - CHUNKS - PLAYERS);
    }
    assert!(stepper.peers.iter().all(|peer| peer.client.stats().desyncs == 0));
    let share = |batch: Duration| 100.0 * batch.as_secs_f64() / 0.05;
    let mean = batches.iter().sum::<Duration>() / batches.len() as u32;
    batches.sort();
    println!(
        "{PLAYERS} people {}, at least {fewest_awake} of {ZOMBIES} zombies awake: the room takes {:.1}% of a core, \
         {:.1}% in the 99th batch of 100, {:.1}% in the worst",
        if is_spread { "spread out" } else { "together" },
        share(mean),
        share(batches[batches.len() * 99 / 100]),
        share(batches[batches.len() - 1]),
    );
}

fn scatter(game: &mut Voxel) {
    for seat in 0..PLAYERS {
        let plot = Vec2::new(f32::from(seat % 14), f32::from(seat / 14 % 14));
        let column: IVec2 = ((plot - 6.5) * 37.0).as_ivec2();
        game.respawn_in(Seat(seat), game.land.surface(column));
    }
}

/// Times a world with 4 × `side` × `side` edits. Saving and opening should grow with the edits, and a batch should not.
fn time_edited_world(side: i32) {
    let mut stepper = running_match::<Voxel>(12);
    let corner = IVec3::new(side / 2, 0, side / 2);
    let game = &mut stepper.room.state_mut().game;
    game.fill(IVec3::Y * 2 - corner, IVec3::Y * 5 + corner, |cell| Block::HOTBAR[hash(1, cell) as usize % 9]);
    let (started, parts) = (Instant::now(), game.save());
    let (saving, mut opened) = (started.elapsed(), Voxel::new(&Setup::new(8, 1)));
    let started = Instant::now();
    opened.restore(&parts).expect("it was just saved");
    let opening = started.elapsed();
    // The fill bypassed replication, so the clients are given time to take snapshots first.
    stepper.run(5000);
    let batch = (0..200).map(|_| timed_batch(&mut stepper)).sum::<Duration>() / 200;
    println!(
        "{} edits: saved in {saving:.1?}, opened in {opening:.1?}; a batch with 12 people {batch:.1?}",
        4 * side * side
    );
}
