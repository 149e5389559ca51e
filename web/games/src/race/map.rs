//! Draws the course from above, for the minimap and for the picture by which a course is chosen.

use warpback_core::math::Vec2;
use warpback_games::race::{Course, course::MARGIN};
use warpback_web::{Colour, Pen};

/// The transform that fits a course into a box on the screen.
pub struct Map {
    origin: Vec2,
    zoom: f32,
}

impl Map {
    pub fn new(course: &Course, centre: Vec2, size: Vec2) -> Self {
        let zoom = (size / (course.size() - 2 * MARGIN).as_vec2()).min_element();
        Self { origin: centre - course.size().as_vec2() / 2.0 * zoom, zoom }
    }

    pub fn point(&self, at: Vec2) -> Vec2 {
        self.origin + at * self.zoom
    }

    /// Draws the road, the start line, and an arrow for the direction of the race.
    pub fn draw(&self, pen: &Pen, course: &Course) {
        let (count, start) = (course.stations().len(), course.station(0));
        let stations = course.stations().iter().step_by(1 + count / 250).chain([start]);
        let line: Vec<Vec2> = stations.map(|station| self.point(station.centre)).collect();
        let width = (13.0 * self.zoom).max(3.0);
        pen.line(&line, width + 4.0, Colour::INK.alpha(0.75));
        pen.line(&line, width, Colour::PAPER.alpha(0.9));
        let (at, across) = (self.point(start.centre), start.heading.perp() * (width / 2.0 + 2.0));
        pen.line(&[at - across, at + across], 3.0, Colour::VERMILION);
        let ahead = course.station((11.0 / self.zoom / 2.0) as i32);
        let (at, way) = (self.point(ahead.centre), ahead.heading * (width * 0.5 + 3.0));
        pen.polygon(&[at + way, at - way * 0.6 + way.perp(), at - way * 0.6 - way.perp()], Colour::VERMILION);
    }
}
