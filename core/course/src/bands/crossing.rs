//! Finds a crossing that lines or marks have hidden. They cut it into pieces, which may then make a good loop: either
//! the outline of the figure of eight, or one of its lobes.

use super::{
    band::{Band, MOSTLY, Shape},
    graph::Node,
};
use crate::{
    line::path,
    pixels::{Colour, Picture, are_alike},
    refusal::{Cause, Flaw},
};
use warpback_core::math::{Vec2, Vec3};

/// Each of a crossing's four ends may have been joined to the wrong one. That shows as
/// two bridges side by side, from which the stretches part in both directions like an X.
pub fn between_bridges(nodes: &[Node], width: f32) -> Option<Vec2> {
    let (count, stride) = (nodes.len(), 3 * width as usize % nodes.len());
    let bridges: Vec<usize> =
        (0..count).filter(|index| nodes[*index].is_bridge).step_by(1 + width as usize / 4).collect();
    let apart = |a: usize, b: usize| nodes[a % count].at.distance(nodes[b % count].at);
    let is_crossing = |&(a, b): &(usize, usize)| {
        let beyond = apart(a + stride, b + count - stride).min(apart(a + count - stride, b + stride));
        path::steps_between(a, b, count) > 2 * stride
            && apart(a, b) < 3.2 * width
            && beyond > apart(a, b) + 0.7 * width
    };
    let (a, b) = path::pairs(bridges.len()).map(|(a, b)| (bridges[a], bridges[b])).find(is_crossing)?;
    Some(nodes[a].at.midpoint(nodes[b].at))
}

/// Another band may show the same road with a fork. Most such forks come from a speck, or from filling the gap between
/// two stretches, so this returns one only if the picture bears it out.
pub fn shown_by_another(road: &Band, line: &[Vec3], bands: &[Band], picture: &Picture) -> Option<Flaw> {
    bands.iter().find_map(|other| {
        let Shape::Flawed(flaw @ Flaw { cause: Cause::Forks, marks }) = &other.shape else { return None };
        let is_same_road = other.evenness >= 0.9
            && (0.66..1.5).contains(&(other.width / road.width))
            && road.share_near(other, 0.0) >= MOSTLY;
        let has_other_lobe = || other.share_near(road, road.width) < MOSTLY;
        let is_at_crossing = || {
            let waist = marks.first().and_then(|at| waist(line, road.width, *at));
            waist.is_some_and(|waist| {
                !other.is_merged
                    || waist.iter().all(|index| is_sharp(line, road.width, *index))
                    || !is_divided(road, line, waist, picture)
            })
        };
        (is_same_road && (has_other_lobe() || is_at_crossing())).then(|| flaw.clone())
    })
}

/// How many points of an evenly spaced loop make up this length.
fn steps_in(line: &[Vec3], length: f32) -> usize {
    (length * line.len() as f32 / path::loop_length(line)) as usize
}

/// If two stretches of a loop pass near a point, returns the indices at which they are closest.
fn waist(line: &[Vec3], width: f32, at: Vec2) -> Option<[usize; 2]> {
    let point = |index: usize| line[index].truncate();
    let least_steps = steps_in(line, 6.0 * width);
    let near: Vec<usize> = (0..line.len()).filter(|index| point(*index).distance(at) < 3.5 * width).collect();
    let across = |[a, b]: &[usize; 2]| point(*a).distance(point(*b));
    path::pairs(near.len())
        .map(|(a, b)| [near[a], near[b]])
        .filter(|[a, b]| path::steps_between(*a, *b, line.len()) > least_steps)
        .min_by(|a, b| across(a).total_cmp(&across(b)))
}

/// Whether the loop has a corner here, and not a bend: it turns through 60° within about a width.
fn is_sharp(line: &[Vec3], width: f32, index: usize) -> bool {
    let (count, stride) = (line.len(), steps_in(line, 1.2 * width) % line.len());
    let [before, here, after] =
        [index + count - stride, index, index + stride].map(|index| line[index % count].truncate());
    (here - before).normalize_or_zero().dot((after - here).normalize_or_zero()) < 0.5
}

/// Whether there is land, a kerb or a wall between the two sides of a waist.
fn is_divided(road: &Band, line: &[Vec3], waist: [usize; 2], picture: &Picture) -> bool {
    let point = |index: usize| line[index % line.len()].truncate();
    let [from, to] = waist.map(point);
    let colour = |at: Vec2| picture.get(at.as_ivec2());
    let beside = |index: usize| {
        let outwards = (point(index + 1) - point(index)).perp().normalize_or_zero();
        [1.0, -2.0, 4.0, -8.0]
            .map(|past: f32| colour(point(index) + outwards * (past + past.signum() * line[index].z / 2.0)))
    };
    let mut roadside: Vec<Colour> =
        (0..line.len()).step_by(1 + line.len() / 100).flat_map(beside).flatten().collect();
    roadside.retain(|colour| !are_alike(*colour, road.colour));
    // A mark that overhangs the road shows beside it too, but in only a place or two.
    let is_roadside =
        |colour: &Colour| roadside.iter().filter(|other| are_alike(*colour, **other)).count() >= 8;
    let steps = from.distance(to) as u32;
    (0..steps)
        .filter_map(|step| colour(from.lerp(to, step as f32 / steps as f32)))
        .any(|colour| is_roadside(&colour))
}
