//! Generates random race courses, and saves them as image files.

use image::{DynamicImage, GrayImage, ImageFormat, Luma};
use std::io::Cursor;
use warpback_core::{
    Dice,
    math::{IVec2, Vec2},
};
use warpback_games::race::course::{AROUND, Grid};

/// Returns a course that loops round a random tree, so that it has a hairpin at each leaf, and long stretches that run
/// close together. Its road is 12 cells wide, narrows to 7, and has 4 or more cells of land between stretches.
pub fn winding_loop(seed: u64) -> Grid {
    let mut dice = Dice::new(seed);
    let (mut tree, pitch) = (Grid::filled(IVec2::new(9, 7), false), dice.between(17.0, 30.0));
    let mut nodes = vec![IVec2::new(4, 2)];
    tree.set(nodes[0], true);
    let size = 3 + dice.below(7) as usize;
    while nodes.len() < size {
        let (from, way) = (nodes[dice.below(nodes.len() as u32) as usize], AROUND[dice.below(4) as usize]);
        if tree.get(from + 2 * way) == Some(false) {
            [way, 2 * way].into_iter().for_each(|step| tree.set(from + step, true));
            nodes.push(from + 2 * way);
        }
    }
    // Collect the edges of the tree's outline. Each is directed so that the tree is on its right.
    let sides = tree
        .places()
        .filter(|at| tree.is_road(*at))
        .flat_map(|at| AROUND[..4].iter().map(move |out| (at, *out)));
    let sides: Vec<_> = sides.filter(|(at, out)| !tree.is_road(at + out)).collect();
    let end = |(at, out): (IVec2, IVec2), sign: i32| 2 * at + out + sign * out.perp();
    let (mut side, mut points) = (sides[0], Vec::new());
    let (turn, slack) = (Vec2::from_angle(dice.between(0.0, 6.3)), (pitch - 17.0) / 3.0);
    for _ in 0..sides.len() {
        let corner = (end(side, 1).as_vec2() / 2.0 - Vec2::new(4.0, 3.0)) * pitch + dice.in_disc(slack);
        points.push((corner.rotate(turn) + 7.0 * pitch).extend(if dice.chance(0.12) { 5.5 } else { 12.0 }));
        side =
            sides.iter().copied().find(|next| end(*next, -1) == end(side, 1)).expect("an outline is closed");
    }
    // Round the corners by Chaikin's algorithm.
    for _ in 0..5 {
        let pairs = points.iter().zip(points.iter().cycle().skip(1));
        points = pairs.flat_map(|(from, to)| [from.lerp(*to, 0.25), from.lerp(*to, 0.75)]).collect();
    }
    let mut grid = Grid::filled(IVec2::splat((14.0 * pitch) as i32), false);
    points.into_iter().for_each(|point| grid.paint(point.truncate(), point.z / 2.0, true));
    grid
}

/// Draws the course as a black road on white, scaled to this size.
pub fn picture(grid: &Grid, width: u32, height: u32) -> GrayImage {
    let scale = grid.size().as_vec2() / Vec2::new(width as f32, height as f32);
    GrayImage::from_fn(width, height, |x, y| {
        Luma([if grid.is_road((Vec2::new(x as f32, y as f32) * scale).as_ivec2()) { 0 } else { 255 }])
    })
}

/// Encodes an image as the bytes of a file.
pub fn saved(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, format).expect("memory takes any write");
    bytes.into_inner()
}
