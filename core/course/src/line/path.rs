//! Geometry of polylines. A point is an x, a y and the road's width there.

use crate::refusal::{Cause, Flaw};
use warpback_core::math::{Vec2, Vec3};

/// The most points that resampling gives, because some steps compare every point with every other.
const MAX_SAMPLES: f32 = 4000.0;

fn distance(from: Vec3, to: Vec3) -> f32 {
    from.truncate().distance(to.truncate())
}

pub fn open_length(points: &[Vec3]) -> f32 {
    points.windows(2).map(|pair| distance(pair[0], pair[1])).sum()
}

pub fn loop_length(points: &[Vec3]) -> f32 {
    open_length(points)
        + points.first().zip(points.last()).map_or(0.0, |(first, last)| distance(*first, *last))
}

/// The least and the greatest corner of the bounding box.
pub fn bounds(points: &[Vec3]) -> [Vec2; 2] {
    let flat = || points.iter().map(|point| point.truncate());
    [flat().fold(Vec2::MAX, Vec2::min), flat().fold(Vec2::MIN, Vec2::max)]
}

/// The longer side of the bounding box.
pub fn extent(points: &[Vec3]) -> f32 {
    let [least, most] = bounds(points);
    (most - least).max_element()
}

pub fn median_width(points: &[Vec3]) -> f32 {
    let mut widths: Vec<f32> = points.iter().map(|point| point.z).collect();
    widths.sort_unstable_by(f32::total_cmp);
    widths.get(widths.len() / 2).copied().unwrap_or(0.0)
}

/// Resamples a line at even steps of about `spacing`, and keeps both of its ends.
pub fn resample_open(points: &[Vec3], spacing: f32) -> Vec<Vec3> {
    let length = open_length(points);
    let count = (length / spacing).round().clamp(3.0, MAX_SAMPLES);
    let (mut even, mut ahead) = (Vec::new(), 0.0);
    for pair in points.windows(2) {
        let side = distance(pair[0], pair[1]);
        while ahead < side && even.len() < count as usize {
            even.push(pair[0].lerp(pair[1], ahead / side));
            ahead += length / count;
        }
        ahead -= side;
    }
    even.extend(points.last());
    even
}

/// Resamples a closed line at even steps of about `spacing`.
pub fn resample_loop(points: &[Vec3], spacing: f32) -> Vec<Vec3> {
    let mut even = resample_open(&[points, &points[..1]].concat(), spacing);
    even.truncate((even.len() - 1).max(1));
    even
}

/// Smooths a closed line by averaging each point with its neighbours.
pub fn smooth(mut points: Vec<Vec3>, passes: u32) -> Vec<Vec3> {
    let count = points.len();
    for _ in 0..passes {
        let at = |index: usize| points[index % count];
        points =
            (count..2 * count).map(|index| (at(index - 1) + 2.0 * at(index) + at(index + 1)) / 4.0).collect();
    }
    points
}

/// How many steps apart two of a loop's `count` points are, by the shorter way round.
pub fn steps_between(a: usize, b: usize, count: usize) -> usize {
    a.abs_diff(b).min(count - a.abs_diff(b))
}

/// Each two of `count` indices.
pub fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(move |a| (a + 1..count).map(move |b| (a, b)))
}

/// A point at which a closed line crosses itself. A curl of up to `ignored_steps` is no crossing, as the road covers it.
pub fn crossing(points: &[Vec3], ignored_steps: usize) -> Option<Vec2> {
    let count = points.len();
    let side = |index: usize| [points[index].truncate(), points[(index + 1) % count].truncate()];
    let straddles = |[from, to]: [Vec2; 2], ends: [Vec2; 2]| {
        let [first, second] = ends.map(|end| (to - from).perp_dot(end - from) > 0.0);
        first != second
    };
    let reach = 2.0 * (0..count).map(|index| side(index)[0].distance(side(index)[1])).fold(0.0, f32::max);
    let cross = |&(a, b): &(usize, usize)| {
        // Rounding can make two far parts of one straight line seem to straddle each other.
        side(a)[0].distance_squared(side(b)[0]) <= reach * reach
            && steps_between(a, b, count) > ignored_steps.max(1)
            && straddles(side(a), side(b))
            && straddles(side(b), side(a))
    };
    pairs(count).find(cross).map(|(index, _)| side(index)[0])
}

/// Turns a line whose ends come within `longest_gap` of each other into a loop. Where the ends overlap or cross, what
/// sticks out is cut off.
pub fn close(points: &[Vec3], longest_gap: f32) -> Result<Vec<Vec3>, Flaw> {
    /// Cutting off a length of line costs this share of what a gap of that length does.
    const COST_OF_CUTTING: f32 = 0.15;
    let spacing = open_length(points) / 800.0;
    let points = resample_open(points, spacing);
    let (last, quarter) = (points.len() - 1, points.len() / 4);
    let cost = |&(head, tail): &(usize, usize)| {
        distance(points[head], points[last - tail]) + COST_OF_CUTTING * spacing * (head + tail) as f32
    };
    let cuts = (0..=quarter).flat_map(|head| (0..=quarter).map(move |tail| (head, tail)));
    let meetings = cuts.filter(|&(head, tail)| {
        // Ends are cut only where they meet, or a wide gap would be closed by cutting off corners.
        let allowed = if head + tail == 0 { longest_gap } else { longest_gap / 4.0 };
        distance(points[head], points[last - tail]) <= allowed
    });
    match meetings.min_by(|a, b| cost(a).total_cmp(&cost(b))) {
        Some((head, tail)) => Ok(points[head..=last - tail].to_vec()),
        None => Err(Flaw::at(Cause::Open, [points[0].truncate(), points[last].truncate()])),
    }
}
