//! Transforms for positioning the parts of a 3D model.

use warpback_core::math::{Vec2, Vec3};

/// A 3D transform, as a coordinate frame: an origin and three axes in world space. It has nothing to do with a frame of
/// animation.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "transform")]
pub struct Frame {
    /// The position of the local origin.
    pub origin: Vec3,
    /// The local x, y and z axes, which point right, up and back. The length of each is the scale along it.
    pub axes: [Vec3; 3],
}

impl Frame {
    /// Makes a frame at `origin`, with no rotation and a scale of 1.
    pub fn at(origin: Vec3) -> Self {
        Self { origin, axes: Vec3::AXES }
    }

    /// Transforms a point from this frame's local coordinates to world space.
    #[doc(alias = "transform_point")]
    pub fn point(&self, local: Vec3) -> Vec3 {
        self.origin + self.axes[0] * local.x + self.axes[1] * local.y + self.axes[2] * local.z
    }

    /// Returns this frame translated by `x`, `y` and `z` along its own axes, in its own scale.
    #[doc(alias = "translate")]
    pub fn moved(self, x: f32, y: f32, z: f32) -> Self {
        Self { origin: self.point(Vec3::new(x, y, z)), ..self }
    }

    /// Returns this frame rotated by `radians` about one of its own axes: 0 for x, 1 for y or 2 for z. The rotation is
    /// anticlockwise as seen from that axis's positive end.
    #[doc(alias = "rotate")]
    pub fn turned(mut self, axis: usize, radians: f32) -> Self {
        let turn = Vec2::from_angle(radians);
        let (first, second) = ((axis + 1) % 3, (axis + 2) % 3);
        let (from, to) = (self.axes[first], self.axes[second]);
        self.axes[first] = from * turn.x + to * turn.y;
        self.axes[second] = to * turn.x - from * turn.y;
        self
    }
}
