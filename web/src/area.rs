//! The part of the canvas that the page keeps clear for the game.

use warpback_core::math::Vec2;

/// A rectangle of the canvas, in the pen's pixels. See [`Pen::play_area`](crate::Pen::play_area).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(alias = "safe area", alias = "viewport")]
pub struct Area {
    /// The top left corner.
    pub corner: Vec2,
    /// The width and the height.
    pub size: Vec2,
}

impl Area {
    /// The middle of the rectangle.
    pub fn centre(self) -> Vec2 {
        self.at(0.5, 0.5)
    }

    /// The point that is these shares of the way across and down, so that `at(1.0, 1.0)` is the bottom right corner.
    pub fn at(self, across: f32, down: f32) -> Vec2 {
        self.corner + self.size * Vec2::new(across, down)
    }
}
