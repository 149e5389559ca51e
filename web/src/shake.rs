//! Screen shake after an impact.

use crate::Scene;
use warpback_core::{
    Game,
    math::{Vec2, sin},
};

const HALF_LIFE_SECONDS: f32 = 0.07;

/// A screen shake that dies away by itself: its amplitude halves every 70 ms. Keep one in the view, [`add`](Self::add)
/// to it at an impact, and move the camera by its [`offset`](Self::offset).
#[derive(Debug, Default)]
pub struct Shake {
    amplitude: f32,
}

impl Shake {
    /// Raises the amplitude to `units`, unless it is larger already. The unit is whichever one the caller moves its
    /// camera in.
    pub fn add(&mut self, units: f32) {
        self.amplitude = self.amplitude.max(units);
    }

    /// Returns how far to move the camera in this frame, which is at most the amplitude on each axis. Call it exactly
    /// once a frame, because it also makes the shake decay. It is zero for a player who has asked for reduced motion.
    pub fn offset<G: Game>(&mut self, scene: &Scene<G>) -> Vec2 {
        self.amplitude *=
            if scene.presentation.reduces_motion { 0.0 } else { 1.0 - scene.ease(HALF_LIFE_SECONDS) };
        Vec2::new(sin(scene.seconds() * 71.0), sin(scene.seconds() * 53.0)) * self.amplitude
    }
}
