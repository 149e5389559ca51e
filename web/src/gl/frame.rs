//! Placing the parts of a model.

use warpback_core::math::{Vec2, Vec3};

/// A place, and the ways right, up and back from it. Their length is its scale.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    /// The place.
    pub origin: Vec3,
    /// The ways.
    pub axes: [Vec3; 3],
}

impl Frame {
    /// With the world's own axes.
    pub fn at(origin: Vec3) -> Self {
        Self { origin, axes: Vec3::AXES }
    }

    /// One of its points, in the world.
    pub fn point(&self, local: Vec3) -> Vec3 {
        self.origin + self.axes[0] * local.x + self.axes[1] * local.y + self.axes[2] * local.z
    }

    /// Along its own axes.
    pub fn moved(self, x: f32, y: f32, z: f32) -> Self {
        Self { origin: self.point(Vec3::new(x, y, z)), ..self }
    }

    /// Anticlockwise about one of its own axes.
    pub fn turned(mut self, axis: usize, radians: f32) -> Self {
        let (turn, first, second) = (Vec2::from_angle(radians), (axis + 1) % 3, (axis + 2) % 3);
        let (from, to) = (self.axes[first], self.axes[second]);
        (self.axes[first], self.axes[second]) = (from * turn.x + to * turn.y, to * turn.x - from * turn.y);
        self
    }
}
