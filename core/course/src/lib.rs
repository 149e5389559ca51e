//! Turns a picture or a text file into a race course. The file's kind is detected from its bytes, never its name.
//!
//! The file gives a grid of *ink*: the cells that are drawn on. That is cleaned, checked to be one loop, and scaled
//! so that the road is about 15 m wide. The scaled grid is the course's *source*. Only the source is sent to clients,
//! and the rules compute their tables from it.
//!
//! | File | Holds |
//! |---|---|
//! | `picture.rs`, `text.rs` | the readers, which turn a file into ink |
//! | `regions.rs` | connected-component labelling |
//! | `survey.rs` | finding the road in the ink, and checking that it is one loop |
//! | `fit.rs` | scaling the road to its racing size |
//! | `refusal.rs` | the errors, and their messages in English and Japanese |
//! | `preview.rs` | PNG previews of a course or of an error |

mod fit;
mod picture;
mod preview;
mod refusal;
mod regions;
mod survey;
mod text;

pub use refusal::{Lang, Refusal};

use refusal::{Cause, Flaw, Sheet};
use warpback_core::{Level, math::Vec2};
use warpback_games::race::{
    Course,
    course::{Grid, MARGIN, Unfit},
    lap_seconds,
};

/// The size of the largest file that is accepted, in bytes.
pub const MAX_FILE_BYTES: usize = 40 << 20;
/// The greatest width or height of a file, in cells or pixels.
pub const MAX_FILE_SIDE: u32 = 4096;

/// Road that is further than this many metres from the centre line is a dead end. It is about four widths of road.
const LONGEST_LAY_BY: f32 = 65.0;

/// A course that can be raced.
pub struct Imported {
    /// The level's source, which is the encoded grid of road.
    pub source: Vec<u8>,
    /// The course's tables, for a clockwise race.
    pub course: Course,
    /// The time of the best bot's flying lap, in seconds.
    pub bot_lap_seconds: f32,
    frame: fit::Frame,
    sheet: Sheet,
}

/// Imports a PNG, a JPEG, or text with rows of 1 for road and 0 for the rest.
pub fn import(file: &[u8]) -> Result<Imported, Refusal> {
    if file.len() > MAX_FILE_BYTES {
        return Err(Cause::FileTooLarge.into());
    } else if !picture::is_picture(file) {
        let (grid, sheet) = text::read(file)?;
        return from_ink(tidy(grid), sheet);
    }
    // A picture can be read as ink in several ways. The first reading that can be raced wins, unless another finds a
    // far larger drawing, which means that the first found only a title or a stray mark.
    let mut readings = Vec::new();
    for ink in picture::inks(&picture::decode(file)?).map(tidy) {
        let (extent, whole) = (survey::extent(&ink), ink.size().element_product());
        match from_ink(ink, Sheet::Picture) {
            Ok(imported) if 3 * extent >= whole => return Ok(imported),
            reading => readings.push((extent, reading)),
        }
    }
    let largest = readings.iter().map(|(extent, _)| *extent).max().unwrap_or(0);
    let large = readings.into_iter().filter(|(extent, _)| 3 * extent >= largest).map(|(_, reading)| reading);
    large.min_by_key(Result::is_err).unwrap_or(Err(Cause::NoRoad.into()))
}

fn tidy(ink: Grid) -> Grid {
    survey::without_frame(survey::right_way_round(ink))
}

fn from_ink(ink: Grid, sheet: Sheet) -> Result<Imported, Refusal> {
    build(&ink, sheet).map_err(|flaw| Refusal { flaw, drawn: Some((ink, sheet)) })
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

fn build(ink: &Grid, sheet: Sheet) -> Result<Imported, Flaw> {
    let (scaled, frame) = fit::scale(&survey::survey(ink)?);
    // Widening a thin line may have joined two stretches.
    let road = survey::survey(&scaled)
        .map_err(|flaw| Flaw::at(Cause::TooClose, flaw.marks.iter().map(|at| frame.in_file(*at))))?;
    let frame = frame.moved(road.origin.as_vec2());
    let course = Course::new(&road.grid, false).map_err(|unfit| match unfit {
        Unfit::Narrow(at) => Flaw::at(Cause::Narrow, [frame.in_file(at)]),
        Unfit::Long => Cause::Intricate.into(),
        Unfit::Open | Unfit::Short => Cause::Tiny.into(),
    })?;
    if let Some(at) = dead_end(&course, &road.grid) {
        return Err(Flaw::at(Cause::DeadEnd, [frame.in_file(at)]));
    }
    let source = Some(road.grid.to_source())
        .filter(|source| source.len() <= Level::MAX_BYTES)
        .ok_or(Cause::Intricate)?;
    let bot_lap_seconds = lap_seconds(&course).ok_or(Cause::Intricate)?;
    Ok(Imported { source, course, bot_lap_seconds, frame, sheet })
}

impl Imported {
    /// The length of the centre line, in cells of the file.
    pub fn lap_length(&self) -> f32 {
        self.course.length() / self.frame.scale
    }

    /// The road's least width and where that is, both in cells of the file.
    pub fn narrowest(&self) -> (f32, Vec2) {
        let station = self.course.narrowest();
        (
            (station.width - self.frame.widening).max(self.frame.scale) / self.frame.scale,
            self.frame.in_file(station.centre - MARGIN as f32),
        )
    }

    /// Describes a point of the file as its author would look for it: by pixel in a picture, and by line and column
    /// in text.
    pub fn place_name(&self, at: Vec2) -> String {
        self.sheet.name(at, Lang::English)
    }

    /// One line for the course's author, with the lap's length, its least width and a bot's time.
    pub fn summary(&self, lang: Lang) -> String {
        let (metres, narrowest, seconds) =
            (self.course.length(), self.course.narrowest().width, self.bot_lap_seconds);
        match lang {
            Lang::English => format!(
                "A lap is {metres:.0} m, {narrowest:.0} m wide at its narrowest. A bot takes {seconds:.1} s."
            ),
            Lang::Japanese => format!(
                "1周 {metres:.0} m、最も狭い所は {narrowest:.0} m。ボットのタイムは {seconds:.1} 秒。"
            ),
        }
    }

    /// A PNG of the borders, the centre line, the start, the direction and the narrowest point.
    pub fn preview(&self) -> Vec<u8> {
        preview::of_course(&self.course)
    }
}
