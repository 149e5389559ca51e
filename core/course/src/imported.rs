//! A finished course, and the checks that a road must pass to become one, however it was found.

use crate::{
    ink::survey,
    messages::{self, Lang},
    preview,
    refusal::{Cause, Flaw},
    sheet::Sheet,
};
use warpback_core::{Level, driver::LevelSpec, math::Vec2};
use warpback_games::race::{
    Course,
    course::{Grid, MARGIN, Unfit},
    lap_seconds,
};

/// The average width to which a road is scaled, in metres.
pub const USUAL_WIDTH: f32 = 15.0;
/// A line that is too thin and long to be scaled to `USUAL_WIDTH` is widened to at least this many metres.
pub const LEAST_WIDTH: f32 = 11.0;
/// Road that is further than this many metres from the centre line is a dead end. It is about four widths of road.
const LONGEST_LAY_BY: f32 = 65.0;

/// The transform from the cells of a scaled road back to those of its drawing.
#[derive(Clone, Copy)]
pub struct Frame {
    pub origin: Vec2,
    /// The metres in one cell of the drawing.
    pub scale: f32,
    /// The metres that were added to the road's width.
    pub widening: f32,
}

impl Frame {
    pub const UNSCALED: Self = Self { origin: Vec2::ZERO, scale: 1.0, widening: 0.0 };

    pub fn in_drawing(self, at: Vec2) -> Vec2 {
        self.origin + at / self.scale
    }

    /// The transform for a grid that is cropped to start at `corner` of this one.
    pub fn moved(self, corner: Vec2) -> Self {
        Self { origin: self.in_drawing(corner), ..self }
    }
}

/// A course that can be raced.
pub struct Imported {
    /// The level's source, which is the encoded grid of road.
    pub source: Vec<u8>,
    /// The course's tables, for a clockwise race.
    pub course: Course,
    /// The time of the best bot's flying lap, in seconds.
    pub bot_lap_seconds: f32,
    /// The length of the centre line, in cells of the drawing.
    pub(crate) lap: f32,
    pub(crate) frame: Frame,
    pub(crate) sheet: Sheet,
}

impl Imported {
    /// Makes a course of a road that was one loop before it was scaled to metres.
    pub(crate) fn from_scaled(scaled: &Grid, frame: Frame) -> Result<Self, Flaw> {
        // Widening a thin line may have joined two stretches.
        let road = survey::survey(scaled)
            .map_err(|flaw| Flaw::at(Cause::TooClose, flaw.marks.iter().map(|at| frame.in_drawing(*at))))?;
        Self::from_road(&road.grid, frame.moved(road.origin.as_vec2()))
    }

    /// Makes a course whose source is exactly this grid.
    pub(crate) fn from_road(road: &Grid, frame: Frame) -> Result<Self, Flaw> {
        let course = Course::new(road, false).map_err(|unfit| match unfit {
            Unfit::Narrow(at) => Flaw::at(Cause::Narrow, [frame.in_drawing(at)]),
            Unfit::Long => Cause::Intricate.into(),
            Unfit::Open | Unfit::Short => Cause::Tiny.into(),
        })?;
        if let Some(at) = dead_end(&course, road) {
            return Err(Flaw::at(Cause::DeadEnd, [frame.in_drawing(at)]));
        }
        let source = road.to_source();
        if source.len() > Level::MAX_BROUGHT_BYTES {
            return Err(Cause::Intricate.into());
        }
        let bot_lap_seconds = lap_seconds(&course).ok_or(Cause::Intricate)?;
        let lap = course.length() / frame.scale;
        Ok(Self { source, course, bot_lap_seconds, lap, frame, sheet: Sheet::PICTURE })
    }

    /// The points of the centre line, each with the width that the road was drawn with there, in cells of the drawing.
    pub(crate) fn centre_line(&self) -> impl Iterator<Item = (Vec2, f32)> {
        self.course.stations().iter().map(|station| {
            let width = (station.width - self.frame.widening) / self.frame.scale;
            (self.frame.in_drawing(station.centre - MARGIN as f32), width)
        })
    }

    /// The id of the course when it is raced clockwise, which is what its leaderboard is stored under.
    pub fn id(&self) -> String {
        id_of(&self.source)
    }

    /// The length of the centre line, in cells of the file.
    pub fn lap_length(&self) -> f32 {
        self.sheet.length_in_file(self.lap)
    }

    /// The road's least width and where that is, both in cells of the file.
    pub fn narrowest(&self) -> (f32, Vec2) {
        let station = self.course.narrowest();
        let width = (station.width - self.frame.widening).max(self.frame.scale) / self.frame.scale;
        let at = self.frame.in_drawing(station.centre - MARGIN as f32);
        (self.sheet.length_in_file(width), self.sheet.in_file(at))
    }

    /// Describes a point of the file as its author would look for it: by pixel in a picture, and by line in text.
    pub fn place_name(&self, at: Vec2) -> String {
        self.sheet.name(at, Lang::English)
    }

    /// One line for the course's author, with the lap's length, its least width and a bot's time.
    pub fn summary(&self, lang: Lang) -> String {
        messages::summary(self, Some(self.lap_length()), lang)
    }

    /// A PNG of the borders, the centre line, the start, the direction and the narrowest point.
    pub fn preview(&self) -> Vec<u8> {
        preview::of_course(&self.course)
    }
}

/// The id of the course that has this source, when it is raced clockwise.
pub fn id_of(source: &[u8]) -> String {
    LevelSpec { source: source.to_vec(), ..LevelSpec::default() }.id()
}

/// The point of the road that is furthest from the centre line, if it is far enough to be a dead end.
fn dead_end(course: &Course, road: &Grid) -> Option<Vec2> {
    let distance = |at: Vec2| {
        course.cell(at).map_or(0.0, |cell| course.station(cell.station.into()).centre.distance(at))
    };
    let points = road.places().filter(|at| road.is_road(*at)).map(|at| (at + MARGIN).as_vec2());
    let (far, at) = points.map(|at| (distance(at), at)).max_by(|a, b| a.0.total_cmp(&b.0))?;
    (far > LONGEST_LAY_BY).then_some(at - MARGIN as f32)
}
