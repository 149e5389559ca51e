//! Times each game's step, and the encoding of what its room sends.

use divan::{Bencher, black_box};
use serde::Serialize;
use warpback_core::{
    Scripted, Things, TurnTaking,
    driver::{Change, encode},
};
use warpback_games::{bomber::Bomber, race::Race, snake::Arena, sumo::Sumo, voxel::Voxel};
use warpback_tests::metering::running_match;

fn main() {
    divan::main();
}

/// Times one tick with two players, and bots in the other seats.
#[divan::bench(types = [Sumo, Race, Arena, Voxel], sample_count = 200, sample_size = 10)]
fn step<G: Scripted>(bencher: Bencher) {
    let (mut state, mut events) = (running_match::<G>(2).room.state().clone(), Vec::new());
    bencher.bench_local(|| {
        state.step(&mut events);
        events.clear();
    });
}

#[divan::bench]
fn bomber_move(bencher: Bencher) {
    let state = running_match::<Bomber>(2).room.state().clone();
    let play = Change::Move(state.game.default_move());
    bencher.with_inputs(|| state.clone()).bench_local_refs(|state| {
        state.apply(&play);
        state.step(&mut Vec::new());
    });
}

#[divan::bench(types = [Sumo, Race, Bomber])]
fn encode_a_snapshot<G: Scripted + Serialize>(bencher: Bencher) {
    let stepper = running_match::<G>(2);
    bencher.bench_local(|| encode(black_box(stepper.room.state())));
}

#[divan::bench(types = [Arena, Voxel])]
fn encode_100_things<G: Scripted + Things>(bencher: Bencher) {
    let (stepper, mut ids) = (running_match::<G>(2), Vec::new());
    let game = &stepper.room.state().game;
    game.cover(|thing, _, _| ids.push(thing.id()));
    ids.dedup();
    bencher.bench_local(|| ids[..100].iter().map(|id| encode(&game.whole(*id)).len()).sum::<usize>());
}
