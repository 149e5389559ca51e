//! Makes a road from its centre line: scales the line to metres, makes room between stretches that run close, and
//! paints it.
//!
//! | File | Holds |
//! |---|---|
//! | `path.rs` | geometry of polylines |
//! | `spacing.rs` | making room between stretches |
//! | `pad.rs` | the strokes of the drawing pad |

pub mod pad;
pub mod path;
mod spacing;

use crate::{
    Imported,
    imported::{Frame, LEAST_WIDTH, USUAL_WIDTH},
    refusal::{Cause, Flaw},
};
use warpback_core::math::Vec3;
use warpback_games::race::{
    course::{Grid, MAX_SIDE},
    tuning::{LONGEST_LAP, SHORTEST_LAP},
};

/// The distance between the points of a scaled line, in metres.
const STEP: f32 = 2.5;
/// The bounds of a scaled road's width, in metres. A paddock or a slip of the pen should not make a car park or a trap.
const WIDTHS: [f32; 2] = [9.0, 26.0];
/// The most that a scaled line may measure each way, which leaves space for the road's width and for making room.
const MAX_EXTENT: f32 = MAX_SIDE as f32 - 50.0;

/// Makes a course of a closed line, whose points have the road's width as their z.
pub fn road(points: &[Vec3]) -> Result<Imported, Flaw> {
    let (lap, width) = (path::loop_length(points), path::median_width(points));
    if lap < 3.0 * width || lap <= 0.0 {
        return Err(Cause::Tiny.into());
    }
    let largest = (MAX_EXTENT / path::extent(points)).min(0.9 * LONGEST_LAP / lap);
    let scale = (USUAL_WIDTH / width).max(1.4 * SHORTEST_LAP / lap).min(largest);
    let widening = (LEAST_WIDTH - width * scale).max(0.0);
    let origin = path::bounds(points)[0];
    let frame = Frame { origin, scale, widening };
    let in_metres = |point: &Vec3| {
        let width = (point.z * scale + widening).clamp(WIDTHS[0], WIDTHS[1]);
        ((point.truncate() - origin) * scale).extend(width)
    };
    let scaled: Vec<Vec3> = points.iter().map(in_metres).collect();
    let line = path::smooth(path::resample_loop(&scaled, STEP), 2);

    let curl = (2.0 * USUAL_WIDTH / STEP) as usize;
    if let Some(at) = path::crossing(&line, curl) {
        return Err(Flaw::at(Cause::Forks, [frame.in_drawing(at)]));
    }
    let line = spacing::make_room(line).map_err(|at| Flaw::at(Cause::TooClose, [frame.in_drawing(at)]))?;
    let [least, most] = path::bounds(&line);
    let (corner, size) = (least - WIDTHS[1] / 2.0 - 2.0, most - least + WIDTHS[1] + 4.0);
    if size.max_element() > MAX_SIDE as f32 - 2.0 {
        return Err(Cause::Intricate.into());
    }
    let mut grid = Grid::filled(size.ceil().as_ivec2(), false);
    for point in path::resample_loop(&line, 1.0) {
        grid.paint(point.truncate() - corner, point.z / 2.0, true);
    }
    // The race rounds off sharp corners, so its lap is a little shorter than the line that was drawn.
    Ok(Imported { lap, ..Imported::from_scaled(&grid, frame.moved(corner))? })
}

/// Makes a course of a closed line from a table, whose widths may be missing or be something else, such as heights.
pub fn road_of_table(mut points: Vec<Vec3>) -> Result<Imported, Flaw> {
    let (lap, width) = (path::loop_length(&points), path::median_width(&points));
    if width <= 0.0 || lap < 12.0 * width {
        // A simple loop gets a lap of about 900 m, and an intricate one is made as large as its narrowest land needs.
        let width =
            (lap / 60.0).min(spacing::least_clearance(&path::resample_loop(&points, lap / 1000.0)) / 1.5);
        points.iter_mut().for_each(|point| point.z = width.max(lap / 1000.0));
    }
    road(&points)
}
