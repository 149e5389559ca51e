//! What a player holds and does.

use super::{Block, tuning::WALK};
use serde::{Deserialize, Serialize};
use std::f32::consts::TAU;
use warpback_core::{
    Stick,
    math::{IVec2, IVec3, Vec2, Vec3, atan2, cos, sin},
};

/// One tick's controls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    /// Up is the way of the look.
    pub stick: Stick,
    /// Where the eye points.
    pub look: Look,
    /// Counts only on the ground.
    pub jump: bool,
    /// Done before the move.
    pub deed: Option<Deed>,
}

impl Input {
    pub(super) fn stride(&self) -> IVec2 {
        (self.stick.tilt().rotate(Vec2::from_angle(self.look.yaw())) * WALK as f32).round().as_ivec2()
    }
}

/// Something done to the world. The room checks it against the ghost's own eye.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Deed {
    /// Makes a cell this block: air to dig it.
    Edit(IVec3, Block),
    /// Hits a zombie, as it was drawn at one of the room's ticks.
    Hit {
        /// Its figure's id.
        zombie: u16,
        /// That tick.
        shown: u32,
    },
    /// Ends this life, for a player who is trapped and may not dig.
    GiveUp,
}

/// A direction of view, in 65,536ths of a turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Look {
    yaw: u16,
    pitch: i16,
}

const RADIANS: f32 = TAU / 65536.0;

impl Look {
    /// In radians: rightwards from the way to -z, and upwards. NaN is 0.
    pub fn new(yaw: f32, pitch: f32) -> Self {
        Self { yaw: (yaw / RADIANS).round() as i64 as u16, pitch: (pitch / RADIANS).round() as i16 }
    }

    /// Along `way`.
    pub fn towards(way: Vec3) -> Self {
        Self::new(atan2(way.x, -way.z), atan2(way.y, way.with_y(0.0).length()))
    }

    /// In radians.
    pub fn yaw(self) -> f32 {
        f32::from(self.yaw) * RADIANS
    }

    /// Of length 1.
    pub fn direction(self) -> Vec3 {
        let pitch = f32::from(self.pitch) * RADIANS;
        Vec3::new(sin(self.yaw()) * cos(pitch), sin(pitch), -cos(self.yaw()) * cos(pitch))
    }

    pub(super) fn coarse_yaw(self) -> u8 {
        (self.yaw >> 8) as u8
    }
}
