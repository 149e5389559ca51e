//! An eye, and what it sees.

use warpback_core::math::{Mat4, Vec2, Vec3};

/// A view in perspective, with y up.
#[derive(Debug)]
#[non_exhaustive]
pub struct Camera {
    /// Where it is.
    pub eye: Vec3,
    /// Of length 1.
    pub forward: Vec3,
    /// Of length 1.
    pub right: Vec3,
    /// Of length 1.
    pub up: Vec3,
    /// The tangents of half the view's width and height.
    pub half: Vec2,
    screen: Vec2,
    /// Where `forward` points on the screen, in clip space.
    shift: Vec2,
    depths: [f32; 2],
}

impl Camera {
    /// `spread` is the tangent of half the view's diagonal, which stays the same on an upright phone.
    /// It sees what is between the two `depths`.
    pub fn new(eye: Vec3, [forward, right]: [Vec3; 2], screen: Vec2, spread: f32, depths: [f32; 2]) -> Self {
        let half = screen.normalize() * spread;
        let (up, half) = (right.cross(forward), half / half.y.max(1.0));
        Self { eye, forward, right, up, half, screen, shift: Vec2::ZERO, depths }
    }

    /// Shifts the picture, without turning the camera, so that `forward` points at this pixel of the pen's and not at
    /// the middle of the canvas. Give it the centre of the [play area](crate::Pen::play_area).
    #[must_use]
    pub fn centred_on(self, pixel: Vec2) -> Self {
        Self { shift: (pixel / self.screen * 2.0 - 1.0) * Vec2::new(1.0, -1.0), ..self }
    }

    /// From the world to WebGL's clip space.
    pub fn matrix(&self) -> Mat4 {
        let [near, far] = self.depths;
        let row = |way: Vec3, shift: f32| way.extend(shift - way.dot(self.eye));
        let depth = row(self.forward * (far + near) / (far - near), -2.0 * far * near / (far - near));
        let across = row(self.right / self.half.x + self.forward * self.shift.x, 0.0);
        let up = row(self.up / self.half.y + self.forward * self.shift.y, 0.0);
        Mat4::from_cols(across, up, depth, row(self.forward, 0.0)).transpose()
    }

    /// From a point of the screen, at a depth of 1, to the way that it looks.
    pub(super) fn rays(&self) -> Mat4 {
        let [across, up, forward, none] =
            [self.right * self.half.x, self.up * self.half.y, self.forward, Vec3::ZERO]
                .map(|way| way.extend(0.0));
        Mat4::from_cols(across, up, forward - across * self.shift.x - up * self.shift.y, none)
    }

    /// Whether any of a box may be in view.
    pub fn shows(&self, centre: Vec3, half: Vec3) -> bool {
        let spread = self.half * (1.0 + self.shift.abs());
        let sides = [(self.right, spread.x), (self.up, spread.y)];
        sides
            .into_iter()
            .flat_map(|(way, spread)| [way, -way].map(|way| way + self.forward * spread))
            .all(|inward| inward.dot(centre - self.eye) + inward.abs().dot(half) > 0.0)
    }

    /// Where a point in front of the eye is, in the pen's pixels.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let (way, depth) = (point - self.eye, (point - self.eye).dot(self.forward));
        let clip = Vec2::new(way.dot(self.right), way.dot(self.up)) / depth / self.half + self.shift;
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
    }
}
