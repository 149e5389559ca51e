//! A camera's tremble after a blow.

use crate::Scene;
use warpback_core::{
    Game,
    math::{Vec2, sin},
};

const HALF_LIFE_SECONDS: f32 = 0.07;

/// Dies away by itself.
#[derive(Debug, Default)]
pub struct Shake {
    units: f32,
}

impl Shake {
    /// Shakes by this much, unless it is shaking more already.
    pub fn add(&mut self, units: f32) {
        self.units = self.units.max(units);
    }

    /// How far to move the camera. Call it once a frame. It is zero for a player who has asked for reduced motion.
    pub fn offset<G: Game>(&mut self, scene: &Scene<G>) -> Vec2 {
        self.units *= if scene.show.is_calm { 0.0 } else { 1.0 - scene.ease(HALF_LIFE_SECONDS) };
        Vec2::new(sin(scene.seconds() * 71.0), sin(scene.seconds() * 53.0)) * self.units
    }
}
