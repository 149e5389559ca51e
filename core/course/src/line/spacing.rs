//! Makes room between stretches of road that run close together. A real circuit is scaled down but its road is not, and
//! a drawing may have only a thin wall between two stretches, so without this they would merge.

use super::{STEP, path};
use warpback_core::math::{Vec2, Vec3};

/// The land that is left between two stretches, in metres.
const LAND: f32 = 3.5;
/// Centre lines that are closer than this many metres are pushed apart.
const LEAST_APART: f32 = 14.0;
/// If they cannot be pushed this far apart, the road between them would be too narrow.
const TOO_CLOSE: f32 = 10.0;
/// Only points that start within this many metres of each other can come to be in each other's way.
const NEAR: f32 = 40.0;
const MAX_PUSHES: u32 = 60;

/// Pushes close stretches of a closed line apart, and narrows the road where they are still close. Returns the place
/// if there is not room even so. The line's points are `STEP` apart.
pub fn make_room(mut line: Vec<Vec3>) -> Result<Vec<Vec3>, Vec2> {
    let pairs = near_pairs(&line);
    let apart = |line: &[Vec3], (a, b): (usize, usize)| (line[a] - line[b]).truncate();
    for _ in 0..MAX_PUSHES {
        let mut pushes = vec![Vec3::ZERO; line.len()];
        for &(a, b) in &pairs {
            let way = apart(&line, (a, b));
            let push = (way.normalize_or_zero() * (LEAST_APART - way.length()).max(0.0)).extend(0.0);
            pushes[a] += push;
            pushes[b] -= push;
        }
        if pushes.iter().all(|push| push.length() < 0.5) {
            break;
        }
        // Smoothing spreads each push along the road, so that it makes a gentle bend and not a dent.
        for (point, push) in line.iter_mut().zip(path::smooth(pushes, 8)) {
            *point += (push / 12.0).clamp_length_max(0.5);
        }
    }
    let mut widths: Vec<f32> = line.iter().map(|point| point.z).collect();
    for (a, b) in pairs {
        let distance = apart(&line, (a, b)).length();
        if distance < TOO_CLOSE {
            return Err(line[a].truncate());
        }
        let share = ((distance - LAND) / line[a].z.midpoint(line[b].z)).min(1.0);
        for index in [a, b] {
            widths[index] = widths[index].min(line[index].z * share);
        }
    }
    line.iter_mut().zip(widths).for_each(|(point, width)| point.z = width);
    Ok(line)
}

/// The pairs of points that are near each other, and on different stretches. The two sides of a bend count as one
/// stretch until the way round between them is much longer than the way across.
fn near_pairs(line: &[Vec3]) -> Vec<(usize, usize)> {
    let is_pair = |&(a, b): &(usize, usize)| {
        let across = line[a].truncate().distance(line[b].truncate());
        across < NEAR
            && STEP * path::steps_between(a, b, line.len()) as f32 > (1.7 * across).max(2.0 * LEAST_APART)
    };
    path::pairs(line.len()).filter(is_pair).collect()
}

/// The least distance between two stretches of an evenly spaced closed line. The tip of a hairpin does not count.
pub fn least_clearance(line: &[Vec3]) -> f32 {
    let far_apart =
        path::pairs(line.len()).filter(|&(a, b)| path::steps_between(a, b, line.len()) > line.len() / 20);
    far_apart.map(|(a, b)| line[a].truncate().distance(line[b].truncate())).fold(f32::MAX, f32::min)
}
