//! Scales a road to the size at which it is raced, whatever the size at which it was drawn.

use super::survey::Road;
use crate::imported::{Frame, LEAST_WIDTH, USUAL_WIDTH};
use warpback_core::math::{IVec2, Vec2};
use warpback_games::race::{
    course::{Grid, MAX_SIDE, spread},
    tuning::SHORTEST_LAP,
};

/// The cells of land round the scaled road, which leave space to widen it.
const PADDING: i32 = 7;

fn largest_scale(size: IVec2) -> f32 {
    (MAX_SIDE - 2 * PADDING - 4) as f32 / size.max_element() as f32
}

/// How wide a road will be once it has been widened, in its own cells.
pub fn raced_width(width: f32, size: IVec2) -> f32 {
    width.max(LEAST_WIDTH / largest_scale(size))
}

/// Scales a road, and widens it if need be. Returns the new grid, and the transform back to the drawing.
pub fn scale(road: &Road) -> (Grid, Frame) {
    let (size, lap) = (road.grid.size(), road.area / road.width);
    let scale = (USUAL_WIDTH / road.width).max(1.4 * SHORTEST_LAP / lap).min(largest_scale(size));
    let widening = (LEAST_WIDTH - road.width * scale).max(0.0);
    let frame = Frame { origin: Vec2::ZERO, scale, widening }.moved(Vec2::splat(-PADDING as f32));
    let mut grid = resample(&road.grid, frame, (size.as_vec2() * scale).ceil().as_ivec2() + 2 * PADDING);
    if widening > 0.0 {
        // A hairline would fall between the samples, so each of its cells is drawn as well.
        for at in road.grid.places().filter(|at| road.grid.is_road(*at)) {
            grid.set(((at.as_vec2() + 0.5) * scale).as_ivec2() + PADDING, true);
        }
        let line: Vec<IVec2> = grid.places().filter(|at| grid.is_road(*at)).collect();
        let near = spread(grid.size(), &line, (widening / 2.0).round() as i32, |_| true);
        grid.cells = near.cells.iter().map(Option::is_some).collect();
    }
    (grid, Frame { origin: frame.origin + road.origin.as_vec2(), ..frame })
}

/// Resamples the road by averaging blocks of cells and interpolating between them, which rounds off the jagged edges
/// of a small drawing.
fn resample(road: &Grid, frame: Frame, size: IVec2) -> Grid {
    let block = (1.0 / frame.scale).max(1.0) as i32;
    let mut shares = Grid::filled(road.size() / block + 1, 0.0);
    for at in road.places().filter(|at| road.is_road(*at)).map(|at| at / block) {
        shares.set(at, shares.get(at).unwrap_or(0.0) + 1.0 / (block * block) as f32);
    }
    // When enlarging, the threshold is under a half, so that cells which touch only at a corner stay joined.
    let least = if frame.scale > 2.0 { 0.4 } else { 0.5 };
    Grid::from_fn(size, |at| shares.blend(frame.in_drawing(at.as_vec2() + 0.5) / block as f32 - 0.5) >= least)
}
