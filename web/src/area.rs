//! The part of the canvas that the page keeps clear for the game.

use warpback_core::math::Vec2;

/// A rectangle of the canvas, in CSS pixels from the canvas's top left corner, with y downwards.
/// [`Pen::play_area`](crate::Pen::play_area) returns one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(alias = "safe area", alias = "viewport")]
pub struct Area {
    /// The top left corner.
    pub corner: Vec2,
    /// The width and the height.
    pub size: Vec2,
}

impl Area {
    /// Returns the middle of the rectangle.
    pub fn centre(self) -> Vec2 {
        self.at(0.5, 0.5)
    }

    /// Returns the point that is the fraction `across` of the width from the left edge, and the fraction `down` of the
    /// height from the top edge. So `at(0.0, 0.0)` is the top left corner, and `at(1.0, 1.0)` is the bottom right one.
    pub fn at(self, across: f32, down: f32) -> Vec2 {
        self.corner + self.size * Vec2::new(across, down)
    }
}
