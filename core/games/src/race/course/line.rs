//! Builds the centre line: traces it, smooths it, cuts it into even steps, and then chooses the start line and the
//! bots' pace.

use super::{Station, spread::AROUND};
use crate::race::tuning::*;
use warpback_core::math::{IVec2, Vec2};

const SMOOTHING_PASSES: u32 = 8;
/// The start line goes in the middle of the straightest stretch that runs this many stations to each side.
const START_STRETCH: usize = 28;

/// Traces a shape's outline clockwise, and returns the cell corners along it. `first` is the shape's first cell in
/// reading order.
pub fn trace(first: IVec2, is_inside: impl Fn(IVec2) -> bool) -> Vec<Vec2> {
    let (mut corner, mut way, mut corners) = (first, AROUND[0], Vec::new());
    loop {
        corners.push(corner.as_vec2());
        corner += way;
        if corner == first {
            return corners;
        }
        let ahead = |side: IVec2| is_inside(corner + ((way + side - 1) >> 1));
        way = match (ahead(way.perp()), ahead(-way.perp())) {
            (false, _) => way.perp(),
            (true, true) => -way.perp(),
            (true, false) => way,
        };
    }
}

/// Smooths a closed line, and resamples it with about `STATION_METRES` between points.
pub fn smooth(mut points: Vec<Vec2>) -> Vec<Vec2> {
    for (passes, spacing) in [(2, STATION_METRES), (SMOOTHING_PASSES, STATION_METRES)] {
        for _ in 0..passes {
            let at = |index: usize| points[index % points.len()];
            points = (0..points.len())
                .map(|index| (at(index) + 2.0 * at(index + 1) + at(index + 2)) / 4.0)
                .collect();
        }
        points = evenly(&points, spacing);
    }
    points
}

/// The length of a closed line.
pub fn length(points: &[Vec2]) -> f32 {
    sides(points).map(|(from, to)| from.distance(to)).sum()
}

fn sides(points: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    points.iter().copied().zip(points.iter().copied().cycle().skip(1))
}

/// Resamples a closed line at even steps, as near to `spacing` as divides its length.
fn evenly(points: &[Vec2], spacing: f32) -> Vec<Vec2> {
    let count = (length(points) / spacing).round().max(3.0);
    let (step, mut ahead, mut even) = (length(points) / count, 0.0, Vec::new());
    for (from, to) in sides(points) {
        while ahead < from.distance(to) && even.len() < count as usize {
            even.push(from.move_towards(to, ahead));
            ahead += step;
        }
        ahead -= from.distance(to);
    }
    even
}

/// Turns the centre line's points into stations, with station 0 at the start line. `width` gives the road's width at
/// a point.
pub fn stations(mut points: Vec<Vec2>, is_reversed: bool, width: impl Fn(Vec2) -> f32) -> Vec<Station> {
    let count = points.len();
    let all = survey(&points, &width);
    let cost = |middle: usize| -> f32 {
        let stretch =
            (0..=2 * START_STRETCH).map(|step| &all[(middle + count + step - START_STRETCH) % count]);
        stretch.map(|station| station.bend.abs() + 0.01 * (station.width / 16.0 - 1.0).abs()).sum()
    };
    let costs = (0..count).map(|middle| (cost(middle), middle));
    points.rotate_left(costs.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, middle)| middle));
    if is_reversed {
        points[1..].reverse();
    }
    let mut stations = survey(&points, &width);
    // Going backwards, limit each pace to one from which a bot can brake for the next. Two laps cover the wrap.
    for index in (0..2 * count).rev() {
        let next = stations[(index + 1) % count].pace;
        let pace = &mut stations[index % count].pace;
        *pace = pace.min((next * next + 2.0 * BOT_BRAKING * STATION_METRES).sqrt());
    }
    stations
}

/// Measures the heading, curvature, width and cornering speed at each point.
fn survey(points: &[Vec2], width: impl Fn(Vec2) -> f32) -> Vec<Station> {
    let at = |index: usize, by: isize| points[(index + points.len()).wrapping_add_signed(by) % points.len()];
    let heading = |index: usize, by: isize| (at(index, by + 1) - at(index, by - 1)).normalize_or(Vec2::X);
    let station = |index: usize| {
        let bend = heading(index, -1).angle_to(heading(index, 1)) / (2.0 * STATION_METRES);
        let (centre, width) = (points[index], width(points[index]));
        let pace = (BOT_GRIP / bend.abs().max(1e-4)).sqrt().min(TOP_SPEED).min(8.0 + 3.2 * width);
        Station { centre, heading: heading(index, 0), bend, width, pace }
    };
    (0..points.len()).map(station).collect()
}
