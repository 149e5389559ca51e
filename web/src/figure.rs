//! A field and a player in one call each, for a game that has no art of its own yet.

use crate::{Area, Colour, Paint, Pen, Scene};
use warpback_core::{Game, Seat, math::Vec2};

/// The field takes this much of the play area, which leaves room for names over its edge.
const FIELD_SHARE: f32 = 0.88;

/// Pixels a unit, for a field that fills `area`.
pub fn zoom(area: Area, reach: Vec2) -> f32 {
    (area.size / 2.0 / reach).min_element() * FIELD_SHARE
}

impl Pen {
    /// Paints the canvas with the night, and runs `draw` with the origin in the middle of the
    /// [play area](Self::play_area), in units such that `reach` to each side of it fits there on any screen.
    pub fn field(&self, reach: Vec2, draw: impl FnOnce()) {
        let (middle, night) = (self.size() / 2.0, [(0.0, Colour::hex(0x2c2659)), (1.0, Colour::INK)]);
        self.rect(Vec2::ZERO, self.size(), Paint::Radial(middle, middle.length(), &night));
        let area = self.play_area();
        self.moved(area.centre(), 0.0, Vec2::splat(zoom(area, reach)), draw);
    }

    /// Draws a seat's body as a round figure in its colour, with its name, eyes that look where it goes, and its ghost
    /// for the net panel. It draws nothing while the seat has no [`place`](Game::place).
    pub fn player<G: Game>(&self, scene: &Scene<G>, seat: Seat, radius: f32) {
        let Some(at) = scene.position(seat).map(|at| at.truncate()) else { return };
        let place = |game: &G| game.place(seat).map_or(at, |place| place.position.truncate());
        let way = (place(scene.game()) - place(&scene.picture.previous.game)).normalize_or_zero();
        let (colour, is_own) = (scene.colour(seat), scene.seat() == Some(seat));
        let shading =
            [(0.0, colour.mix(Colour::PAPER, 0.45)), (0.5, colour), (1.0, colour.mix(Colour::INK, 0.4))];
        self.moved(at, 0.0, Vec2::splat(radius), || {
            self.oval(Vec2::Y * 0.75, Vec2::new(0.95, 0.45), Colour::INK.alpha(0.4));
            self.faded(if scene.is_away(seat) { 0.4 } else { 1.0 }, || {
                self.disc(Vec2::ZERO, 1.0, Paint::Radial(Vec2::splat(-0.35), 1.6, &shading));
                for side in [-0.33, 0.33] {
                    let eye = Vec2::new(side, -0.12) + way * 0.25;
                    self.oval(eye, Vec2::new(0.24, 0.3), Colour::PAPER);
                    self.disc(eye + way * 0.1, 0.14, Colour::INK);
                }
            });
            let (height, ink) = if is_own { (0.9, Colour::GOLD) } else { (0.7, Colour::PAPER) };
            self.text(&scene.label(seat, 12), Vec2::Y * -1.6, height, ink);
        });
        scene.ghost(seat).into_iter().for_each(|ghost| self.ghost(ghost.truncate(), radius));
    }
}
