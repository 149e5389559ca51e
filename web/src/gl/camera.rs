//! A perspective camera: projection and frustum culling.

use warpback_core::math::{Mat4, Vec2, Vec3};

/// A perspective camera. Its vectors are in world space, which is the game's own 3D coordinates: right-handed, with y
/// up. It is cheap, so make a new one in each frame.
#[derive(Debug)]
#[non_exhaustive]
pub struct Camera {
    /// The camera's position.
    pub eye: Vec3,
    /// The unit vector along which the camera looks.
    pub forward: Vec3,
    /// The unit vector that points to the right on screen.
    pub right: Vec3,
    /// The unit vector that points up on screen.
    pub up: Vec3,
    /// The tangents of half the horizontal and half the vertical field of view.
    #[doc(alias = "fov")]
    pub half: Vec2,
    /// The canvas's size in CSS pixels.
    screen: Vec2,
    /// Where `forward` points on the screen, in clip space.
    shift: Vec2,
    /// The distances to the near and the far clipping plane.
    depths: [f32; 2],
}

impl Camera {
    /// Makes a camera at the position `eye`.
    ///
    /// - `forward` and `right` are its orientation. They must be unit vectors at right angles to each other.
    /// - `screen` is the canvas's size in CSS pixels, from [`Pen::size`](crate::Pen::size).
    /// - `spread` is the tangent of half the diagonal field of view, so 1 gives 90 degrees. It is the diagonal so that
    ///   one value suits both a wide monitor and an upright phone. The vertical field of view is capped at 90 degrees.
    /// - `depths` are the distances to the near and the far clipping plane.
    pub fn new(eye: Vec3, [forward, right]: [Vec3; 2], screen: Vec2, spread: f32, depths: [f32; 2]) -> Self {
        let half = screen.normalize() * spread;
        let half = half / half.y.max(1.0);
        let up = right.cross(forward);
        Self { eye, forward, right, up, half, screen, shift: Vec2::ZERO, depths }
    }

    /// Applies a lens shift: it moves the image without turning the camera, so that `forward` points at `pixel` and not
    /// at the middle of the canvas. `pixel` is in CSS pixels from the canvas's top left corner, and is usually the
    /// centre of the [play area](crate::Pen::play_area).
    #[must_use]
    #[doc(alias = "lens shift")]
    pub fn centred_on(self, pixel: Vec2) -> Self {
        Self { shift: (pixel / self.screen * 2.0 - 1.0) * Vec2::new(1.0, -1.0), ..self }
    }

    /// Returns the view-projection matrix, from world space to WebGL's clip space, for [`Gl::shade`](crate::Gl::shade).
    #[doc(alias = "view projection")]
    pub fn matrix(&self) -> Mat4 {
        let [near, far] = self.depths;
        let row = |axis: Vec3, shift: f32| axis.extend(shift - axis.dot(self.eye));
        let depth = row(self.forward * (far + near) / (far - near), -2.0 * far * near / (far - near));
        let across = row(self.right / self.half.x + self.forward * self.shift.x, 0.0);
        let up = row(self.up / self.half.y + self.forward * self.shift.y, 0.0);
        Mat4::from_cols(across, up, depth, row(self.forward, 0.0)).transpose()
    }

    /// Returns the matrix that turns a point `(x, y, 1)` of clip space into the direction of the ray through it, in
    /// world space.
    pub(super) fn rays(&self) -> Mat4 {
        let [across, up, forward, none] =
            [self.right * self.half.x, self.up * self.half.y, self.forward, Vec3::ZERO]
                .map(|axis| axis.extend(0.0));
        Mat4::from_cols(across, up, forward - across * self.shift.x - up * self.shift.y, none)
    }

    /// Tests an axis-aligned box for frustum culling, and returns whether any of it may be on screen. `centre` is the
    /// box's centre in world space, and `half` is half of its size on each axis. The near and far planes are not
    /// tested.
    #[doc(alias("frustum", "cull"))]
    pub fn shows(&self, centre: Vec3, half: Vec3) -> bool {
        let spread = self.half * (1.0 + self.shift.abs());
        let sides = [(self.right, spread.x), (self.up, spread.y)];
        sides
            .into_iter()
            .flat_map(|(axis, spread)| [axis, -axis].map(|axis| axis + self.forward * spread))
            .all(|inward| inward.dot(centre - self.eye) + inward.abs().dot(half) > 0.0)
    }

    /// Returns the unit vector from the [`eye`](Self::eye) through a point of the pen's canvas, such as the
    /// [`cursor`](crate::Controls::cursor). That is in CSS pixels from the canvas's top left corner.
    #[doc(alias("screen_to_world", "unproject", "pick"))]
    pub fn ray(&self, pixel: Vec2) -> Vec3 {
        let clip = (pixel / self.screen * 2.0 - 1.0) * Vec2::new(1.0, -1.0);
        self.rays().transform_vector3(clip.extend(1.0)).normalize()
    }

    /// Projects a point from world space to the pen's canvas, in CSS pixels from its top left corner. The result may
    /// lie outside the canvas. It is `None` for a point that is not beyond the near plane.
    #[doc(alias = "world_to_screen")]
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let offset = point - self.eye;
        let depth = offset.dot(self.forward);
        let clip = Vec2::new(offset.dot(self.right), offset.dot(self.up)) / depth / self.half + self.shift;
        (depth > self.depths[0]).then(|| (clip * Vec2::new(1.0, -1.0) + 1.0) * self.screen / 2.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shifted_camera_looks_through_the_pixel_that_it_was_given() {
        let camera =
            Camera::new(Vec3::ZERO, [Vec3::NEG_Z, Vec3::X], Vec2::new(800.0, 400.0), 1.0, [0.1, 99.0])
                .centred_on(Vec2::new(200.0, 300.0));
        let ahead = Vec3::NEG_Z * 5.0;
        assert_eq!(camera.project(ahead), Some(Vec2::new(200.0, 300.0)));
        assert_eq!(camera.matrix().project_point3(ahead).truncate(), Vec2::splat(-0.5));
        assert!(camera.rays().transform_vector3(Vec3::new(-0.5, -0.5, 1.0)).abs_diff_eq(Vec3::NEG_Z, 1e-6));
        let aside = Vec3::new(1.0, 2.0, -5.0);
        assert!(camera.ray(camera.project(aside).unwrap()).abs_diff_eq(aside.normalize(), 1e-5));
    }
}
