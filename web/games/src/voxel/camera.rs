//! An eye, and what it sees.

use warpback_core::math::{Mat4, Vec2, Vec3};
use warpback_games::voxel::Look;

/// Closer than a body can come to a wall, and further than the fog.
const NEAR: f32 = 0.04;
const FAR: f32 = 200.0;
/// The tangent of half the view's diagonal, which is the same on an upright phone.
const HALF_DIAGONAL: f32 = 1.4;

pub struct Camera {
    pub eye: Vec3,
    pub forward: Vec3,
    pub right: Vec3,
    pub up: Vec3,
    /// The tangents of half the view's width and height.
    pub half: Vec2,
    screen: Vec2,
}

impl Camera {
    pub fn new(eye: Vec3, look: Look, screen: Vec2) -> Self {
        let (forward, right) = (look.direction(), Look::new(look.yaw(), 0.0).direction().cross(Vec3::Y));
        let half = screen.normalize() * HALF_DIAGONAL;
        Self { eye, forward, right, up: right.cross(forward), half: half / half.y.max(1.0), screen }
    }

    /// From the world to WebGL's clip space.
    pub fn matrix(&self) -> Mat4 {
        let row = |way: Vec3, shift: f32| way.extend(shift - way.dot(self.eye));
        let depth = row(self.forward * (FAR + NEAR) / (FAR - NEAR), -2.0 * FAR * NEAR / (FAR - NEAR));
        let (across, up) = (row(self.right / self.half.x, 0.0), row(self.up / self.half.y, 0.0));
        Mat4::from_cols(across, up, depth, row(self.forward, 0.0)).transpose()
    }

    /// From a point of the screen, at a depth of 1, to the way that it looks.
    pub fn rays(&self) -> Mat4 {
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
        (depth > NEAR).then(|| (across + 1.0) * self.screen / 2.0)
    }
}
