//! The way from a point on the screen to a point in the game's world.

use crate::Pen;
use warpback_core::math::Vec2;

/// A system of coordinates, given by where its origin and its two unit vectors are on the canvas, in CSS pixels.
#[derive(Clone, Copy)]
pub struct Space {
    origin: Vec2,
    x_axis: Vec2,
    y_axis: Vec2,
}

impl Space {
    pub fn upright(origin: Vec2, zoom: f32) -> Self {
        Self { origin, x_axis: Vec2::X * zoom, y_axis: Vec2::Y * zoom }
    }

    /// Returns the point of this space that is at a position on the canvas.
    pub fn locate(self, pixel: Vec2) -> Vec2 {
        let offset = pixel - self.origin;
        Vec2::new(offset.perp_dot(self.y_axis), self.x_axis.perp_dot(offset))
            / self.x_axis.perp_dot(self.y_axis)
    }

    pub fn units_per_pixel(self) -> Vec2 {
        Vec2::new(self.x_axis.length(), self.y_axis.length()).recip()
    }

    /// Returns the direction in this space that looks like `direction` on the canvas.
    pub fn direction_of(self, direction: Vec2) -> Vec2 {
        self.locate(self.origin + direction).normalize_or_zero()
    }
}

impl Pen {
    /// Says that the current coordinates are the game's world, for [`Controls::pointer_in_world`] and its kin.
    ///
    /// The first [`camera`](Self::camera) or [`field`](Self::field) of a frame says so by itself. Call this inside any
    /// other camera, such as one that [`moved`](Self::moved) turns or mirrors.
    ///
    /// [`Controls::pointer_in_world`]: crate::Controls::pointer_in_world
    #[doc(alias = "screen_to_world")]
    pub fn mark_world(&self) {
        self.world.set(self.current_space());
    }

    /// Runs `draw` under a camera that is neither turned nor mirrored.
    pub(crate) fn upright_camera(&self, origin: Vec2, zoom: f32, draw: impl FnOnce()) {
        if self.world.get().is_none() {
            self.world.set(Some(Space::upright(origin, zoom)));
        }
        self.moved(origin, 0.0, Vec2::splat(zoom), draw);
    }

    pub(crate) fn current_space(&self) -> Option<Space> {
        let matrix = self.context.get_transform().ok()?;
        let in_css = |x: f64, y: f64| Vec2::new(x as f32, y as f32) / self.pixel_ratio;
        Some(Space {
            origin: in_css(matrix.e(), matrix.f()),
            x_axis: in_css(matrix.a(), matrix.b()),
            y_axis: in_css(matrix.c(), matrix.d()),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_is_found_under_a_camera_that_is_turned_and_mirrored() {
        let space = Space { origin: Vec2::new(100.0, 50.0), x_axis: Vec2::Y * 2.0, y_axis: Vec2::X * 4.0 };
        assert_eq!(space.locate(Vec2::new(120.0, 56.0)), Vec2::new(3.0, 5.0));
        assert_eq!(space.direction_of(Vec2::X), Vec2::Y);
    }
}
