//! Collisions between cars. Each car is a capsule.

use super::{Car, Course, tuning::*};
use warpback_core::math::Vec2;

/// The coefficient of restitution between two cars.
const BOUNCE: f32 = 0.3;

/// Separates two cars that overlap, and bounces them. Returns the point of contact and their closing speed in m/s.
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
    // A capsule's spine is the segment along its middle. This finds the point of it that is nearest to `to`.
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
