//! The flat-shaded solids that cars and scenery are made of.

use std::f32::consts::TAU;
use warpback_core::math::{Vec2, Vec3};
use warpback_web::{Colour, Frame, Quads};

/// The direction that the light comes from. It is higher than the sky's sun, so that the ground is bright.
const LIGHT: Vec3 = Vec3::new(0.42, 0.7, -0.58);

/// Converts a point of the course to three dimensions, at this height.
pub fn raised(at: Vec2, height: f32) -> Vec3 {
    Vec3::new(at.x, height, at.y)
}

/// A frame on the ground for a model that faces along `facing`. Models face along their -z axis.
pub fn facing(at: Vec2, facing: Vec2) -> Frame {
    Frame { origin: raised(at, 0.0), axes: [raised(facing.perp(), 0.0), Vec3::Y, raised(-facing, 0.0)] }
}

/// A surface's colour, and whether it is shaded by the sun (`Matt`) or emits its own light (`Lit`).
#[derive(Clone, Copy)]
pub enum Finish {
    Matt(Colour),
    Lit(Colour),
}

/// Adds one quad. Each vertex's bytes are its colour and opacity, and then its share of sunlight, which is 255 for a
/// surface that emits light.
pub fn face(quads: &mut Quads, corners: [Vec3; 4], finish: Finish) {
    let normal = (corners[2] - corners[0]).cross(corners[3] - corners[1]).normalize_or(Vec3::Y);
    let (colour, sun) = match finish {
        Finish::Matt(colour) => (colour, ((normal.dot(LIGHT) * 0.6 + 0.45).clamp(0.0, 1.0) * 254.0) as u8),
        Finish::Lit(colour) => (colour, 255),
    };
    let [red, green, blue, alpha] = colour.bytes();
    quads.push(corners.map(|corner| (corner, [red, green, blue, alpha, sun, 0, 0, 0])));
}

/// Adds a rectangle that lies on the frame's floor, centred on its origin.
pub fn patch(quads: &mut Quads, frame: Frame, [width, length]: [f32; 2], finish: Finish) {
    face(quads, outline(frame, [width, length]), finish);
}

/// Adds a box that stands on the frame's origin.
pub fn block(quads: &mut Quads, frame: Frame, [width, height, length]: [f32; 3], finish: Finish) {
    hull(quads, frame, [width, length], (frame.moved(0.0, height, 0.0), [width, length]), finish);
}

/// Adds the solid between a rectangle and a higher one. Its underside is left out where it cannot be seen.
pub fn hull(
    quads: &mut Quads,
    frame: Frame,
    size: [f32; 2],
    (top, top_size): (Frame, [f32; 2]),
    finish: Finish,
) {
    let (low, high) = (outline(frame, size), outline(top, top_size));
    for (side, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
        face(quads, [low[side], low[next], high[next], high[side]], finish);
    }
    face(quads, high, finish);
    if frame.origin.y > 1.5 || frame.axes[1].y < 0.5 {
        face(quads, [low[3], low[2], low[1], low[0]], finish);
    }
}

/// Adds a solid of revolution, by turning a profile of `[height, radius]` pairs round the frame's y axis. `sides`
/// must be even.
pub fn lathe(quads: &mut Quads, frame: Frame, sides: u32, profile: &[[f32; 2]], finish: Finish) {
    let point = |side: u32, [height, radius]: [f32; 2]| {
        frame.point(raised(Vec2::from_angle(side as f32 * -TAU / sides as f32) * radius, height))
    };
    for side in 0..sides {
        for pair in profile.windows(2) {
            face(
                quads,
                [
                    point(side, pair[0]),
                    point(side + 1, pair[0]),
                    point(side + 1, pair[1]),
                    point(side, pair[1]),
                ],
                finish,
            );
        }
    }
    if let Some(&top) = profile.last().filter(|[_, radius]| *radius > 0.0) {
        for side in (1..sides - 1).step_by(2) {
            face(quads, [0, side, side + 1, side + 2].map(|side| point(side, top)), finish);
        }
    }
}

/// A rectangle's corners, anticlockwise as seen from above.
fn outline(frame: Frame, [width, length]: [f32; 2]) -> [Vec3; 4] {
    [(-0.5, 0.5), (0.5, 0.5), (0.5, -0.5), (-0.5, -0.5)]
        .map(|(x, z)| frame.point(Vec3::new(x * width, 0.0, z * length)))
}
