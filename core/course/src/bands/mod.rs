//! Finds the road as a person would: the band of one colour and fairly even width that closes into a loop.
//!
//! Each main colour gives a mask, and each connected piece of a mask is thinned to its skeleton. Ends that face each
//! other across a mark are joined. What is then connected is a *band*. Kerbs, edge lines and strips of grass are bands
//! too, so the last step weighs them against each other.
//!
//! | File | Holds |
//! |---|---|
//! | `masks.rs` | the sets of pixels in which to look |
//! | `search.rs` | the steps from masks to bands |
//! | `piece.rs` | a mask's connected pieces, with the holes that marks make in them filled |
//! | `depth.rs`, `thinning.rs`, `graph.rs` | the distance transform, skeletons, and skeletons as a graph |
//! | `bridges.rs` | joining pieces across start lines and other marks |
//! | `band.rs` | a band's shape and measures |
//! | `trim.rs` | telling a line along the road from the road |
//! | `crossing.rs` | finding a crossing that marks have hidden |
//! | `choice.rs` | which band is the road |

mod band;
mod bridges;
mod choice;
mod crossing;
mod depth;
mod graph;
mod masks;
mod piece;
mod search;
mod thinning;
mod trim;

use crate::{
    Imported,
    line::{self, path},
    pixels::{self, Picture},
    refusal::Flaw,
    regions::regions,
};
use band::{Band, Shape};
use warpback_core::math::{Vec2, Vec3};
use warpback_games::race::course::Grid;

/// Bands are looked for in a copy of the picture whose longer side is from half of this to this many pixels.
const SIDE: i32 = 1200;
/// The most bands that are weighed against each other. Those that are most like a road are kept.
const MAX_BANDS: usize = 48;
/// A line of single cells measures up to this many, because of its corners.
const ONE_CELL: f32 = 1.6;

/// The bands of one picture.
pub struct Bands {
    bands: Vec<Band>,
    /// The scaled copy of the picture, in whose pixels the bands are measured.
    picture: Picture,
    /// The pixels of that copy for each of the original's.
    zoom: f32,
}

impl Bands {
    pub fn of(original: &Picture) -> Self {
        let (picture, zoom) = pixels::fit_within(original, SIDE);
        let picture = masks::denoised(picture);
        let mut bands = search::bands(&picture);
        bands.sort_by(|a, b| choice::weight(b).total_cmp(&choice::weight(a)));
        bands.truncate(MAX_BANDS);
        bands.iter_mut().for_each(|band| band.is_one_cell = band.width < ONE_CELL * zoom);
        Self { bands, picture, zoom }
    }

    /// Makes a course of the band that is the road, or says what is wrong with that band. `road` is the point that the
    /// author has chosen, if any. Returns `None` if no band looks like a road.
    pub fn read(&self, road: Option<Vec2>) -> Option<Result<Imported, Flaw>> {
        let chosen = choice::choose(&self.bands, &self.picture, road.map(|at| at * self.zoom))?;
        Some(match chosen {
            Ok(line) => line::road(&line.iter().map(|point| point / self.zoom).collect::<Vec<_>>()),
            Err(flaw) => Err(Flaw::at(flaw.cause, flaw.marks.iter().map(|at| at / self.zoom))),
        })
    }

    /// Whether the bands show that a course which was read as ink is not the road.
    pub fn overrule(&self, imported: &Imported) -> bool {
        let in_picture = |(at, width): (Vec2, f32)| at.extend(width.max(1.0)) * self.zoom;
        let line: Vec<Vec3> = imported.centre_line().map(in_picture).collect();
        let road = Grid::from_source(&imported.source).and_then(|road| regions(&road, true).ok());
        let is_box = road.is_some_and(|parts| parts.iter().any(|part| part.is_box()));
        let length = path::loop_length(&line);
        let mut as_ink = Band::new(Shape::Loop(line.clone()), &line, length, is_box, &self.picture);
        as_ink.is_one_cell = as_ink.width < ONE_CELL * self.zoom;
        choice::overrules(&self.bands, &as_ink, &self.picture)
    }
}
