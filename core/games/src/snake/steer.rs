//! What a player or a bot asks of a snake.

use super::tuning::TURN;
use serde::{Deserialize, Serialize};
use std::f32::consts::TAU;
use warpback_core::math::{Vec2, atan2};

/// A heading is a share of a full turn, so it wraps by itself.
const FULL_TURN: f32 = 65_536.0;
const MAX_TURN: i16 = (TURN / TAU * FULL_TURN + 0.5) as i16;
const COMPASS_POINTS: u8 = 120;

/// The controls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    /// Which way.
    pub steer: Steer,
    /// Twice as fast, at the cost of length.
    pub dash: bool,
}

/// Straight on, a steady turn, or towards a point of the compass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Steer(pub(super) u8);

impl Steer {
    /// Anticlockwise on screen.
    pub const LEFT: Self = Self(1);
    /// Clockwise on screen.
    pub const RIGHT: Self = Self(2);
    const FIRST_POINT: u8 = 3;
    /// Bytes from here on mean straight on.
    pub(super) const CODES: u8 = Self::FIRST_POINT + COMPASS_POINTS;

    /// Turns until the snake heads that way; straight on if it is no way at all.
    pub fn towards(way: Vec2) -> Self {
        let Some(way) = way.try_normalize() else { return Self::default() };
        let point = ((atan2(way.y, way.x) / TAU + 1.0) * f32::from(COMPASS_POINTS) + 0.5) as u8;
        Self(Self::FIRST_POINT + point % COMPASS_POINTS)
    }

    /// The heading that it settles on, if it does.
    pub(super) fn goal(self) -> Option<u16> {
        let point = self.0.checked_sub(Self::FIRST_POINT).filter(|point| *point < COMPASS_POINTS)?;
        Some((u32::from(point) * FULL_TURN as u32 / u32::from(COMPASS_POINTS)) as u16)
    }

    /// A heading one tick later.
    pub(super) fn turn(self, heading: u16) -> u16 {
        heading.wrapping_add_signed(match (self, self.goal()) {
            (_, Some(goal)) => (goal.wrapping_sub(heading) as i16).clamp(-MAX_TURN, MAX_TURN),
            (Self::LEFT, _) => -MAX_TURN,
            (Self::RIGHT, _) => MAX_TURN,
            _ => 0,
        })
    }
}

pub fn direction(heading: u16) -> Vec2 {
    Vec2::from_angle(f32::from(heading) * (TAU / FULL_TURN))
}
