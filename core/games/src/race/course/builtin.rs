//! The three courses that come with the game. A course's leaderboard is keyed by its grid, so these must not change.

use super::Grid;
use warpback_core::math::{Vec2, Vec3};

/// Each course's name, and the control points of its road: x, y and width, in metres.
#[rustfmt::skip]
pub const OWN_COURSES: [(&str, &[[i16; 3]]); 3] = [
    ("Blossom Ring", &[
        [20, 15, 17], [110, 12, 18], [210, 12, 18], [300, 15, 17], [312, 95, 16], [240, 118, 15], [245, 205, 16],
        [160, 215, 16], [150, 110, 15], [85, 105, 15], [80, 185, 16], [5, 180, 16], [8, 90, 16],
    ]),
    ("Switchback", &[
        [10, 12, 16], [100, 12, 17], [190, 12, 17], [275, 12, 16], [275, 62, 17], [190, 62, 14], [105, 58, 14],
        [105, 108, 16], [180, 104, 13], [215, 135, 11], [285, 110, 13], [300, 190, 16], [215, 200, 14],
        [170, 168, 12], [125, 205, 13], [60, 205, 15], [70, 140, 14], [10, 115, 14],
    ]),
    ("Long Meadow", &[
        [15, 20, 18], [140, 12, 19], [280, 12, 19], [430, 15, 18], [455, 120, 17], [385, 170, 15], [440, 255, 16],
        [370, 295, 17], [305, 190, 15], [330, 95, 14], [235, 80, 15], [225, 200, 15], [150, 280, 16],
        [60, 275, 16], [50, 215, 14], [135, 165, 13], [110, 95, 14], [10, 120, 16],
    ]),
];

/// Draws a closed road through rounded-off control points, by Chaikin's corner cutting.
pub fn sketch(corners: &[[i16; 3]]) -> Grid {
    let mut points: Vec<Vec3> = corners.iter().map(|corner| Vec3::from(corner.map(f32::from))).collect();
    for _ in 0..7 {
        let sides = points.iter().zip(points.iter().cycle().skip(1));
        points = sides.flat_map(|(from, to)| [0.75 * from + 0.25 * to, 0.25 * from + 0.75 * to]).collect();
    }
    let least = points.iter().fold(Vec2::MAX, |least, point| least.min(point.truncate() - point.z / 2.0));
    let most = points.iter().fold(Vec2::MIN, |most, point| most.max(point.truncate() + point.z / 2.0));
    let mut grid = Grid::filled((most - least).ceil().as_ivec2(), false);
    points.into_iter().for_each(|point| grid.paint(point.truncate() - least, point.z / 2.0, true));
    grid
}
