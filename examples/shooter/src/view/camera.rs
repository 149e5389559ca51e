//! The camera, which keeps one fighter in the middle of the play area.

use super::actors::position_of;
use crate::rules::{Fighter, Phase, Shooter, Status};
use warpback_core::{Seat, math::Vec2};
use warpback_web::{Area, Pen, Scene, Shake};

/// Every screen shows about as much of the map as a square of this side, so that none has an advantage.
const VIEW_SIDE: f32 = 290.0;
/// How far the camera looks ahead along the second stick, since a thumb's screen is narrow.
const LEAN: f32 = 36.0;
/// The camera cuts to anything further than this, and does not fly there.
const CUT_DISTANCE: f32 = 240.0;

#[derive(Default)]
pub struct Camera {
    pub shake: Shake,
    /// The tilt of the second stick.
    pub lean: Vec2,
    /// The point of the map that is in the middle of the play area.
    pub focus: Vec2,
    /// The CSS pixels for each of the map's.
    pub zoom: f32,
    /// Where the map's top left corner is on the canvas.
    origin: Vec2,
    /// Whom the camera follows while the player has no fighter of their own.
    featured: Seat,
}

impl Camera {
    pub fn follow(&mut self, scene: &Scene<Shooter>, area: Area) {
        let game = scene.game();
        let own = scene
            .seat()
            .filter(|_| game.phase != Phase::Demo)
            .and_then(|seat| game.fighter(seat));
        let (goal, half_life) = match own.filter(|own| own.status != Status::Absent) {
            Some(own) => (position_of(own, scene) + self.lean * LEAN, 0.09),
            None => (
                self.feature(game)
                    .map_or(self.focus, |it| position_of(it, scene)),
                0.3,
            ),
        };
        let is_near = self.focus.distance(goal) < CUT_DISTANCE;
        self.focus = if is_near {
            self.focus.lerp(goal, scene.ease(half_life))
        } else {
            goal
        };

        // Pixel art shimmers unless it is scaled and moved by round amounts.
        let zoom = area.size.element_product().sqrt() / VIEW_SIDE;
        self.zoom = ((zoom * 4.0).round() / 4.0).max(1.0);
        self.origin = (area.centre() - (self.focus + self.shake.offset(scene)) * self.zoom).round();
    }

    /// Runs `draw` in the map's coordinates. This is also how the kit knows what the mouse points at.
    pub fn look(&self, pen: &Pen, draw: impl FnOnce()) {
        pen.camera(
            (pen.size() / 2.0 - self.origin) / self.zoom,
            self.zoom,
            draw,
        );
    }

    pub fn to_screen(&self, point: Vec2) -> Vec2 {
        self.origin + point * self.zoom
    }

    /// Stays with one fighter until they are knocked out, and then goes over to whoever did it.
    fn feature<'a>(&mut self, game: &'a Shooter) -> Option<&'a Fighter> {
        self.featured = match game.fighter(self.featured)?.status {
            Status::Alive => self.featured,
            Status::Down { by, .. } if game.fighter(by).is_some_and(Fighter::is_alive) => by,
            _ => {
                game.fighters
                    .iter()
                    .find(|fighter| fighter.is_alive())?
                    .seat
            }
        };
        game.fighter(self.featured)
    }
}
