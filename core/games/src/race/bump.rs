//! Cars against each other.

use super::{Car, Course, tuning::*};
use warpback_core::math::Vec2;

const BOUNCE: f32 = 0.3;

/// Parts two cars that overlap. Returns where they touched, and their closing speed.
pub fn bump(first: &mut Car, second: &mut Car, course: &Course) -> Option<(Vec2, f32)> {
    let is_solid = |car: &Car| car.shelter == 0 && car.crash.is_none();
    let is_near = first.position.distance_squared(second.position) < CAR_LENGTH * CAR_LENGTH;
    if !is_near
        || !is_solid(first)
        || !is_solid(second)
        || course.passage(first.progress, second.position).is_none()
    {
        return None;
    }
    // The point of a car's spine that is nearest to another point.
    let spine = |car: &Car, to: Vec2| {
        let half = CAR_LENGTH / 2.0 - CAR_RADIUS;
        car.position + car.facing * (to - car.position).dot(car.facing).clamp(-half, half)
    };
    let to = spine(second, spine(first, second.position));
    let from = spine(first, to);
    let overlap = Some(2.0 * CAR_RADIUS - from.distance(to)).filter(|overlap| *overlap > 0.0)?;
    let normal = (to - from).normalize_or(first.facing.perp());
    let closing = (first.velocity - second.velocity).dot(normal).max(0.0);
    for (car, away) in [(first, -normal), (second, normal)] {
        car.velocity += away * closing * (1.0 + BOUNCE) / 2.0;
        car.shift(away * (overlap / 2.0).min(0.2), course);
    }
    Some((from.midpoint(to), closing))
}
