//! Times one tick of a full snake room, and compares the game's smoothing of bodies with a plain implementation.

use divan::{Bencher, black_box};
use warpback_core::{Game, Seat, Setup, driver::GameState, math::Vec2};
use warpback_games::snake::{Arena, Body};
use warpback_tests::fixed_population;

fn main() {
    divan::main();
}

fn tick(bencher: Bencher, length: fn(Seat) -> u32) {
    let (mut state, mut events) = (GameState::<Arena>::new(&Setup::new(Arena::SEATS.most(), 1)), Vec::new());
    state.game.pin_lengths(length);
    let mut step = || {
        state.step(&mut events);
        events.clear();
    };
    (0..1200).for_each(|_| step());
    bencher.bench_local(step);
}

#[divan::bench(sample_count = 3600, sample_size = 1)]
fn tick_of_the_fixed_population(bencher: Bencher) {
    tick(bencher, fixed_population);
}

#[divan::bench(sample_count = 3600, sample_size = 1)]
fn tick_of_500_snakes_of_800_points(bencher: Bencher) {
    tick(bencher, |_| 800);
}

fn straight() -> impl Iterator<Item = Vec2> {
    (0..800).map(|point| Vec2::X * -2.0 * point as f32)
}

#[divan::bench]
fn move_500_snakes_of_800_points(bencher: Bencher) {
    let (mut bodies, mut spare) = (vec![Body::along(straight()); 500], Body::default());
    bencher.bench_local(|| {
        bodies.iter_mut().for_each(|body| black_box(body).advance(Vec2::Y * 2.0, 800, &mut spare))
    });
}

#[divan::bench]
fn move_500_snakes_of_800_points_by_midpoints_in_place(bencher: Bencher) {
    let mut bodies = vec![straight().collect::<Vec<_>>(); 500];
    bencher.bench_local(|| {
        for body in black_box(&mut bodies) {
            body.copy_within(..799, 1);
            body[0] += Vec2::Y * 2.0;
            (1..799).for_each(|index| body[index] = (body[index - 1] + body[index + 1]) * 0.5);
        }
    });
}
