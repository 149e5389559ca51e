//! Makes a course of the strokes of a finger or a mouse.

use super::path;
use crate::{
    Imported,
    imported::USUAL_WIDTH,
    messages::{self, Lang},
    refusal::{Cause, Flaw},
};
use warpback_core::math::{Vec2, Vec3};

/// The longer side of the drawing pad, in metres.
pub const PAD_SIDE: f32 = 360.0;
/// A drawing that is smaller than this many metres each way is a slip of the finger.
const LEAST_EXTENT: f32 = 3.0 * USUAL_WIDTH;
/// A gap of up to this share of the drawing's size is closed for the player.
const LONGEST_GAP: f32 = 0.4;
/// The spacing of the points in metres, and the number of passes, that take out a hand's shake but keep a hairpin.
const SMOOTHING: (f32, u32) = (3.0, 16);

/// What became of a drawing. Positions are in metres from the pad's top left corner.
pub struct Sketch {
    /// The course, if the drawing can be raced.
    pub course: Option<Imported>,
    /// The course's centre line, with the road's width at each point.
    pub road: Vec<(Vec2, f32)>,
    /// The points at which something is wrong.
    pub marks: Vec<Vec2>,
    /// Whether another stroke could close the loop.
    pub is_unfinished: bool,
    /// A summary of the course, or what is wrong.
    pub message: String,
}

/// Joins strokes end to end, closes them into a loop, and smooths that into a road.
pub fn draw(strokes: &[Vec<Vec2>], lang: Lang) -> Sketch {
    match closed_loop(strokes).and_then(|line| super::road(&line)) {
        Ok(course) => Sketch {
            road: course.centre_line().collect(),
            marks: Vec::new(),
            is_unfinished: false,
            message: messages::summary(&course, None, lang),
            course: Some(course),
        },
        Err(Flaw { cause, marks }) => Sketch {
            course: None,
            road: Vec::new(),
            marks,
            is_unfinished: cause == Cause::Open,
            message: messages::on_pad(&cause, lang).into(),
        },
    }
}

fn closed_loop(strokes: &[Vec<Vec2>]) -> Result<Vec<Vec3>, Flaw> {
    let on_pad = |at: &Vec2| at.clamp(Vec2::ZERO, Vec2::splat(PAD_SIDE)).extend(USUAL_WIDTH);
    let strokes =
        strokes.iter().map(|stroke| stroke.iter().filter(|at| at.is_finite()).map(on_pad).collect());
    let line = strokes.reduce(join).unwrap_or_default();
    if line.is_empty() || path::extent(&line) < LEAST_EXTENT {
        return Err(Cause::Tiny.into());
    }
    let closed = path::close(&line, LONGEST_GAP * path::extent(&line))?;
    Ok(path::smooth(path::resample_loop(&closed, SMOOTHING.0), SMOOTHING.1))
}

/// Adds a stroke to a line, at the end of the line where the stroke begins.
fn join(mut line: Vec<Vec3>, stroke: Vec<Vec3>) -> Vec<Vec3> {
    let (Some(head), Some(tail), Some(&start)) = (line.first(), line.last(), stroke.first()) else {
        return [line, stroke].concat();
    };
    if head.distance(start) < tail.distance(start) {
        line.reverse();
    }
    // A stroke often begins a little way back along the line, and that part must not be driven twice.
    let mut kept = line.len();
    while kept > line.len() / 2 + 1 && line[kept - 2].distance(start) <= line[kept - 1].distance(start) {
        kept -= 1;
    }
    [&line[..kept], &stroke].concat()
}
