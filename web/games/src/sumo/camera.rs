//! Follows the player's ball, and pulls back to the whole ring when there is none.

use warpback_core::math::Vec2;
use warpback_games::sumo::{Sumo, tuning::PLATFORM_RADIUS};
use warpback_web::{Scene, Shake};

/// The side of the square of ground that any screen shows while playing, whatever its shape.
const PLAY_SPAN: f32 = 1400.0;
/// The camera leans this far towards the ring's centre, where the rivals are.
const LEAN: f32 = 0.25;

#[derive(Default)]
pub struct Camera {
    centre: Vec2,
    /// Pixels a unit; 0 before the first frame.
    pub zoom: f32,
    pub shake: Shake,
    tremble: Vec2,
}

impl Camera {
    pub fn centre(&self) -> Vec2 {
        self.centre + self.tremble
    }

    pub fn follow(&mut self, ball: Option<Vec2>, screen: Vec2, scene: &Scene<Sumo>) {
        let whole_ring = screen.min_element() / (2.35 * PLATFORM_RADIUS);
        let (centre, zoom, half_life) = match ball {
            Some(at) => (at * (1.0 - LEAN), (screen.x * screen.y).sqrt() / PLAY_SPAN, 0.09),
            None => (Vec2::Y * 20.0, whole_ring, 0.35),
        };
        if self.zoom == 0.0 {
            self.zoom = whole_ring;
        }
        self.centre = self.centre.lerp(centre, scene.ease(half_life));
        self.zoom += (zoom - self.zoom) * scene.ease(0.25);
        self.tremble = self.shake.offset(scene);
    }

    pub fn to_screen(&self, at: Vec2, screen: Vec2) -> Vec2 {
        (at - self.centre()) * self.zoom + screen / 2.0
    }
}
