//! Draws a playing field and a player in one call each, for a game that has no art of its own yet.

use crate::{Area, Colour, Paint, Pen, Scene};
use warpback_core::{Game, Seat, math::Vec2};

/// The fraction of the play area that the field takes. The rest leaves room for names that hang over its edge.
const FIELD_SHARE: f32 = 0.88;

/// Returns the CSS pixels per unit at which a field fits in `area`. `reach` is half of the field's width and height.
pub fn zoom(area: Area, reach: Vec2) -> f32 {
    (area.size / 2.0 / reach).min_element() * FIELD_SHARE
}

impl Pen {
    /// Clears the canvas to a dark background, and runs `draw` under a fixed camera that fits the playing field to any
    /// screen. Call it outside any other transform.
    ///
    /// `reach` is half of the field's width and height, in the game's own units. Inside `draw`, coordinates are in
    /// those units, with the origin in the middle of the [play area](Self::play_area) and y downwards. Everything from
    /// `-reach` to `reach` is inside the play area, with a small margin, and both axes have the same scale.
    #[doc(alias("clear", "fit"))]
    pub fn field(&self, reach: Vec2, draw: impl FnOnce()) {
        let middle = self.size() / 2.0;
        let background = [(0.0, Colour::hex(0x2c2659)), (1.0, Colour::INK)];
        self.rect(Vec2::ZERO, self.size(), Paint::Radial(middle, middle.length(), &background));
        let area = self.play_area();
        self.upright_camera(area.centre(), zoom(area, reach), draw);
    }

    /// Draws a ready-made avatar for `seat`: a ball of `radius` in the seat's colour, with its name above it and eyes
    /// that look where it is going.
    ///
    /// It is drawn at the seat's [`Scene::position`], so call it where the coordinates are the game's own, such as
    /// inside [`field`](Self::field). It is faint while the player is [away](Scene::is_away), and comes with its
    /// [`ghost`](Self::ghost) marker when the net panel asks for that. Nothing is drawn while the seat has no
    /// [`place`](Game::place).
    #[doc(alias = "avatar")]
    pub fn player<G: Game>(&self, scene: &Scene<G>, seat: Seat, radius: f32) {
        let Some(at) = scene.position(seat).map(|at| at.truncate()) else { return };
        let place = |game: &G| game.place(seat).map_or(at, |place| place.position.truncate());
        let heading = (place(scene.game()) - place(&scene.state.previous.game)).normalize_or_zero();
        let colour = scene.colour(seat);
        let is_own = scene.seat() == Some(seat);
        let shading =
            [(0.0, colour.mix(Colour::PAPER, 0.45)), (0.5, colour), (1.0, colour.mix(Colour::INK, 0.4))];
        self.moved(at, 0.0, Vec2::splat(radius), || {
            self.oval(Vec2::Y * 0.75, Vec2::new(0.95, 0.45), Colour::INK.alpha(0.4));
            self.faded(if scene.is_away(seat) { 0.4 } else { 1.0 }, || {
                self.disc(Vec2::ZERO, 1.0, Paint::Radial(Vec2::splat(-0.35), 1.6, &shading));
                for side in [-0.33, 0.33] {
                    let eye = Vec2::new(side, -0.12) + heading * 0.25;
                    self.oval(eye, Vec2::new(0.24, 0.3), Colour::PAPER);
                    self.disc(eye + heading * 0.1, 0.14, Colour::INK);
                }
            });
            let (height, ink) = if is_own { (0.9, Colour::GOLD) } else { (0.7, Colour::PAPER) };
            self.text(&scene.label(seat, 12), Vec2::Y * -1.6, height, ink);
        });
        if let Some(ghost) = scene.ghost(seat) {
            self.ghost(ghost.truncate(), radius);
        }
    }
}
