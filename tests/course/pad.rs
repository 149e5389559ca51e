//! Loops as a finger draws them on the pad.

use super::*;
use std::f32::consts::TAU;
use warpback_core::{
    Dice,
    math::{cos, sin},
};
use warpback_course::{Lang, PAD_SIDE, Sketch, draw};

/// A stroke round the pad's middle, from one share of a turn to another.
fn arc(from: f32, to: f32, radius: impl Fn(f32) -> f32) -> Vec<Vec2> {
    let angles = (0..=120).map(|step| TAU * (from + (to - from) * step as f32 / 120.0));
    angles.map(|angle| Vec2::from_angle(angle) * radius(angle) + PAD_SIDE / 2.0).collect()
}

fn drawn(strokes: &[Vec<Vec2>]) -> Sketch {
    draw(strokes, Lang::English)
}

#[track_caller]
fn assert_round(strokes: &[Vec<Vec2>], what: &str) {
    let sketch = drawn(strokes);
    assert_lap(&sketch.course.unwrap_or_else(|| panic!("{what}: {}", sketch.message)), TAU * 120.0, what);
    let is_on_circle =
        |(at, _): &(Vec2, f32)| (at.distance(Vec2::splat(PAD_SIDE / 2.0)) - 120.0).abs() < 12.0;
    assert!(sketch.road.iter().all(is_on_circle), "{what}");
}

#[test]
fn a_loop_is_closed_whether_it_stops_short_or_runs_over() {
    assert_round(&[arc(0.0, 0.9, |_| 120.0)], "short");
    assert_round(&[arc(0.0, 1.15, |angle| 116.0 + angle)], "over");
    assert_round(&[arc(0.3, -0.7, |_| 120.0)], "anticlockwise");
}

#[test]
fn an_unfinished_loop_shows_its_ends_and_goes_on_from_either() {
    let half = arc(0.0, 0.6, |_| 120.0);
    let sketch = drawn(std::slice::from_ref(&half));
    assert!(sketch.course.is_none() && sketch.is_unfinished && sketch.message.contains("not closed"));
    assert_eq!(sketch.marks, [half[0], half[120]]);
    assert_round(&[half.clone(), arc(0.57, 1.0, |_| 122.0)], "from the tail");
    assert_round(&[half, arc(1.0, 0.6, |_| 120.0)], "from the head");
}

#[test]
fn a_crossing_is_ringed_and_a_slip_is_too_small() {
    let eight = (0..200)
        .map(|step| step as f32 * TAU / 200.0)
        .map(|angle| Vec2::new(cos(angle), sin(2.0 * angle) / 2.0));
    let sketch = drawn(&[eight.map(|at| at * 150.0 + 180.0).collect()]);
    assert!(sketch.course.is_none() && !sketch.is_unfinished && sketch.message.contains("crosses itself"));
    assert!(sketch.marks[0].distance(Vec2::splat(180.0)) < 6.0);
    for slip in [vec![], vec![vec![]], vec![vec![Vec2::NAN, Vec2::ONE]], vec![arc(0.0, 1.0, |_| 12.0)]] {
        assert!(drawn(&slip).message.contains("too small"));
    }
}

#[test]
fn bots_finish_three_laps_on_shaky_loops() {
    for seed in 0..warpback_tests::effort(8, 100) {
        let mut dice = Dice::new(seed);
        let (size, lobes, depth) =
            (dice.between(40.0, 110.0), 2.0 + dice.below(4) as f32, dice.between(0.0, 0.55));
        let mut stroke =
            arc(0.0, dice.between(0.95, 1.08), |angle| size * (1.0 + depth * sin(lobes * angle)));
        stroke.iter_mut().for_each(|at| *at += dice.in_disc(2.0));
        let sketch = drawn(&[stroke]);
        race(sketch.course.unwrap_or_else(|| panic!("seed {seed}: {}", sketch.message)), false, "shaky");
    }
}

#[test]
fn no_scribble_panics() {
    let mut dice = Dice::new(1);
    for _ in 0..300 {
        let mut stroke = |_| (0..dice.below(7)).map(|_| dice.in_disc(260.0) + 180.0).collect();
        let sketch = drawn(&[0, 1].map(&mut stroke));
        assert_eq!(sketch.course.is_some(), !sketch.road.is_empty());
    }
}
