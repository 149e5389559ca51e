//! The camera, which follows the player's ball, and pulls back to show the whole ring when they have none.

use warpback_core::math::Vec2;
use warpback_games::sumo::{Sumo, tuning::PLATFORM_RADIUS};
use warpback_web::{Area, Pen, Scene, Shake};

/// During play, the play area shows as much ground as a square of this many units a side, whatever its shape.
const PLAY_SPAN: f32 = 1400.0;
/// The camera leans this share of the way from the ball to the ring's centre, where the rivals are.
const LEAN: f32 = 0.25;

#[derive(Default)]
pub struct Camera {
    centre: Vec2,
    /// The scale in pixels a unit, which is 0 before the first frame.
    pub zoom: f32,
    pub shake: Shake,
    tremble: Vec2,
    area: Area,
}

impl Camera {
    pub fn centre(&self) -> Vec2 {
        self.centre + self.tremble
    }

    pub fn follow(&mut self, ball: Option<Vec2>, area: Area, scene: &Scene<Sumo>) {
        self.area = area;
        let whole_ring = area.size.min_element() / (2.35 * scene.game().radius.max(PLATFORM_RADIUS / 2.0));
        let (centre, zoom, half_life) = match ball {
            Some(at) => (at * (1.0 - LEAN), area.size.element_product().sqrt() / PLAY_SPAN, 0.09),
            None => (Vec2::Y * 20.0, whole_ring, 0.35),
        };
        if self.zoom == 0.0 {
            self.zoom = whole_ring;
        }
        self.centre = self.centre.lerp(centre, scene.ease(half_life));
        self.zoom += (zoom - self.zoom) * scene.ease(0.25);
        self.tremble = self.shake.offset(scene);
    }

    pub fn to_screen(&self, at: Vec2) -> Vec2 {
        (at - self.centre()) * self.zoom + self.area.centre()
    }

    /// Runs `draw` in the ring's units, with the camera's centre in the middle of the play area.
    pub fn look(&self, pen: &Pen, draw: impl FnOnce()) {
        pen.moved(self.to_screen(Vec2::ZERO), 0.0, Vec2::splat(self.zoom), draw);
    }
}
