//! Draws PNG previews: of an imported course, and of what is wrong with a refused file.

use crate::pixels::{self, Picture};
use image::{ExtendedColorType, ImageEncoder, codecs::png::PngEncoder};
use std::f32::consts::TAU;
use warpback_core::math::Vec2;
use warpback_games::race::{Course, course::Grid};

type Canvas = Grid<[u8; 3]>;

/// The longer side of a preview, in pixels.
const SIDE: f32 = 900.0;
/// The margin round a refused drawing, in pixels, so that a ring at its edge shows whole.
const FRAME: f32 = 40.0;
const LAND: [u8; 3] = [0xff, 0xf4, 0xe0];
const ROAD: [u8; 3] = [0x2b, 0x27, 0x57];
const BORDERS: [[u8; 3]; 2] = [[0x3d, 0xdb, 0xc4], [0xb5, 0x7b, 0xff]];
const LINE: [u8; 3] = [0xff, 0xc9, 0x4d];
const START: [u8; 3] = [0xff; 3];
const FAULT: [u8; 3] = [0xff, 0x2a, 0x1e];

pub fn of_course(course: &Course) -> Vec<u8> {
    let zoom = SIDE / course.size().max_element() as f32;
    let mut canvas = Grid::from_fn((course.size().as_vec2() * zoom).as_ivec2(), |at| {
        let point = (at.as_vec2() + 0.5) / zoom;
        let Some(cell) = course.cell(point).filter(|cell| cell.off() == 0.0) else { return LAND };
        let border = cell.borders().iter().position(|border| border.distance(point.floor() + 0.5) < 1.5);
        border.map_or(ROAD, |side| BORDERS[side])
    });
    let mut stroke = |from: Vec2, to: Vec2, radius: f32, colour| {
        (0..=64).for_each(|step| canvas.paint(from.lerp(to, step as f32 / 64.0) * zoom, radius, colour));
    };
    for number in 0..course.stations().len() as i32 {
        let station = course.station(number);
        stroke(station.centre, course.station(number + 1).centre, 1.0, LINE);
        for side in [-3.0, 3.0].into_iter().filter(|_| number % 30 == 8) {
            stroke(
                station.centre,
                station.centre - station.heading * 5.0 + station.heading.perp() * side,
                1.6,
                LINE,
            );
        }
    }
    let start = course.station(0);
    let across = start.heading.perp() * start.width / 2.0;
    stroke(start.centre - across, start.centre + across, 3.5, START);
    ring(&mut canvas, course.narrowest().centre * zoom, 1.5, [0xff, 0x9a, 0x2e]);
    png(&canvas)
}

/// The scale of the preview of a refused picture, in its pixels for each of the picture's.
fn zoom_of_fault(picture: &Picture) -> f32 {
    (SIDE - 2.0 * FRAME) / picture.size().max_element() as f32
}

/// The top left and the bottom right corner of the preview of a refused picture, in pixels of the picture.
pub fn corners_of_fault(picture: &Picture) -> [Vec2; 2] {
    let frame = Vec2::splat(FRAME / zoom_of_fault(picture));
    [-frame, picture.size().as_vec2() + frame]
}

pub fn of_fault(picture: &Picture, marks: &[Vec2]) -> Vec<u8> {
    let zoom = zoom_of_fault(picture);
    let in_canvas = |at: Vec2| at * zoom + FRAME;
    // Averaging first keeps a hairline in a large picture from falling between the preview's pixels.
    let (sample, sample_zoom) = pixels::fit_within(picture, SIDE as i32);
    let mut canvas = Grid::from_fn((in_canvas(picture.size().as_vec2()) + FRAME).as_ivec2(), |at| {
        let point = (at.as_vec2() + 0.5 - FRAME) / zoom * sample_zoom;
        sample.get(point.floor().as_ivec2()).map_or(LAND, |[red, green, blue, _]| [red, green, blue])
    });
    marks.iter().for_each(|mark| ring(&mut canvas, in_canvas(*mark), 4.0, FAULT));
    png(&canvas)
}

fn ring(canvas: &mut Canvas, centre: Vec2, radius: f32, colour: [u8; 3]) {
    (0..200).for_each(|step| {
        canvas.paint(centre + Vec2::from_angle(step as f32 * TAU / 200.0) * 32.0, radius, colour)
    });
}

fn png(canvas: &Canvas) -> Vec<u8> {
    let (mut bytes, [width, height]) = (Vec::new(), canvas.size().to_array().map(|side| side as u32));
    let written = PngEncoder::new(&mut bytes).write_image(
        canvas.cells.as_flattened(),
        width,
        height,
        ExtendedColorType::Rgb8,
    );
    written.expect("a canvas is never empty, and memory takes any write");
    bytes
}
