//! The path that a player took while they set a time. It is positions and not inputs, so any later rules can show it.

use crate::math::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

/// One body's path, sampled at a steady rate. Replays and browsers store this, so its fields must not change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trail {
    /// The time that was set.
    pub seconds: f64,
    /// The tick on which that time began to run.
    pub(crate) began: u32,
    /// The tick of the first point.
    pub(crate) first_tick: u32,
    pub(crate) ticks_per_point: u32,
    pub(crate) tick_hz: u32,
    /// The length, in the game's units, of 1 in a point.
    pub(crate) unit: f32,
    pub(crate) points: Vec<IVec3>,
}

impl Trail {
    /// The longest time that has a trail.
    pub const MAX_SECONDS: f64 = 300.0;

    /// Reads an encoded trail that may have come from anywhere.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes(bytes).ok().filter(Self::is_sound)
    }

    /// Whether it has a position for any time. One from a file may not.
    pub fn is_sound(&self) -> bool {
        (0.0..=Self::MAX_SECONDS).contains(&self.seconds)
            && (1e-9..1e9).contains(&self.unit)
            && self.ticks_per_point > 0
            && self.points.len() >= 2
    }

    /// Returns where the body was this many seconds after its time began to run.
    pub fn position(&self, seconds: f32) -> Vec3 {
        let lead = (i64::from(self.began) - i64::from(self.first_tick)) as f32;
        let last = self.points.len() - 1;
        let along = (lead + seconds * self.tick_hz as f32) / self.ticks_per_point as f32;
        // The time ends a little after the last point, so the path goes straight on for up to one more.
        let along = along.clamp(0.0, last as f32 + 1.0);
        let index = (along as usize).min(last - 1);
        let point = |index: usize| self.points[index.min(last)].as_vec3() * self.unit;
        let (from, to, share) = (point(index), point(index + 1), along - index as f32);
        if index == 0 || index + 1 == last {
            return from.lerp(to, share);
        }
        // A Catmull-Rom spline keeps the velocity smooth from one point to the next.
        let (before, after) = (point(index - 1), point(index + 2));
        let square = 2.0 * before - 5.0 * from + 4.0 * to - after;
        let cube = 3.0 * (from - to) + after - before;
        from + 0.5 * share * (to - before + share * (square + share * cube))
    }

    /// Returns the tick on which its time was set.
    pub(crate) fn ended(&self) -> u32 {
        self.began.saturating_add((self.seconds * f64::from(self.tick_hz)).round() as u32)
    }

    /// Whether the trail has no point at this tick, or has the body where it was.
    pub(crate) fn agrees_with(&self, tick: u32, position: Vec3) -> bool {
        let since =
            tick.checked_sub(self.first_tick).filter(|since| since.is_multiple_of(self.ticks_per_point));
        let point =
            since.and_then(|since| self.points.get(since.checked_div(self.ticks_per_point)? as usize));
        point.is_none_or(|point| *point == Self::point_of(position, self.unit))
    }

    pub(crate) fn point_of(position: Vec3, unit: f32) -> IVec3 {
        (position / unit).round().as_ivec3()
    }
}
