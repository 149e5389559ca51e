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
    depths: [f32; 2],
}

impl Camera {
    /// `spread` is the tangent of half the view's diagonal, which stays the same on an upright phone.
    /// It sees what is between the two `depths`.
    pub fn new(eye: Vec3, [forward, right]: [Vec3; 2], screen: Vec2, spread: f32, depths: [f32; 2]) -> Self {
        let half = screen.normalize() * spread;
        Self { eye, forward, right, up: right.cross(forward), half: half / half.y.max(1.0), screen, depths }
    }

    /// From the world to WebGL's clip space.
    pub fn matrix(&self) -> Mat4 {
        let [near, far] = self.depths;
        let row = |way: Vec3, shift: f32| way.extend(shift - way.dot(self.eye));
        let depth = row(self.forward * (far + near) / (far - near), -2.0 * far * near / (far - near));
        let (across, up) = (row(self.right / self.half.x, 0.0), row(self.up / self.half.y, 0.0));
        Mat4::from_cols(across, up, depth, row(self.forward, 0.0)).transpose()
    }

    /// From a point of the screen, at a depth of 1, to the way that it looks.
    pub(super) fn rays(&self) -> Mat4 {
        let [across, up, forward, none] =
            [self.right * self.half.x, self.up * self.half.y, self.forward, Vec3::ZERO]
                .map(|way| way.extend(0.0));
        Mat4::from_cols(across, up, forward, none)
    }

    /// Whether any of a box may be in view.
    pub fn shows(&self, centre: Vec3, half: Vec3) -> bool {
        let sides = [(self.right, self.half.x), (self.up, self.half.y)];
        sides
            .into_iter()
            .flat_map(|(way, spread)| [way, -way].map(|way| way + self.forward * spread))
            .all(|inward| inward.dot(centre - self.eye) + inward.abs().dot(half) > 0.0)
    }

    /// Where a point in front of the eye is, in the pen's pixels.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let (way, depth) = (point - self.eye, (point - self.eye).dot(self.forward));
        let across = Vec2::new(way.dot(self.right), -way.dot(self.up)) / depth / self.half;
        (depth > self.depths[0]).then(|| (across + 1.0) * self.screen / 2.0)
    }
}
