//! Reads a plain drawing as *ink*: the cells that are drawn on are road. The ink is cleaned, checked to be one loop, and
//! scaled to metres.
//!
//! The first release read every file in this way, so any change here can change a course's id and hide its leaderboard.
//! `tests/course/released.rs` holds ids that must stay.
//!
//! | File | Holds |
//! |---|---|
//! | `threshold.rs` | the ways to turn a picture into ink |
//! | `survey.rs` | finding the road in the ink, and checking that it is one loop |
//! | `fit.rs` | scaling the road to its racing size |

mod fit;
pub mod survey;
pub mod threshold;

use crate::{
    Imported,
    refusal::{Cause, Flaw},
};
use warpback_games::race::course::Grid;

/// Inverts a light road on a dark background, and erases a frame round the drawing.
pub fn tidy(ink: Grid) -> Grid {
    survey::without_frame(survey::right_way_round(ink))
}

/// Reads one picture's inks. The first that can be raced wins, unless another finds a far larger drawing, which means
/// that the first found only a title or a stray mark.
pub fn read(inks: impl Iterator<Item = Grid>) -> Result<Imported, Flaw> {
    let mut readings = Vec::new();
    for ink in inks {
        let (extent, whole) = (survey::extent(&ink), ink.size().element_product());
        match build(&ink) {
            Ok(imported) if 3 * extent >= whole => return Ok(imported),
            reading => readings.push((extent, reading)),
        }
    }
    let largest = readings.iter().map(|(extent, _)| *extent).max().unwrap_or(0);
    let large = readings.into_iter().filter(|(extent, _)| 3 * extent >= largest).map(|(_, reading)| reading);
    large.min_by_key(Result::is_err).unwrap_or(Err(Cause::NoRoad.into()))
}

/// Returns the first of these inks that can be raced, or else the flaw of the first. A road that crosses itself
/// ends the search, because the land round it would pass for a loop.
pub fn read_first(inks: Vec<Grid>) -> Result<Imported, Flaw> {
    let mut first_flaw = None;
    for ink in inks {
        match build(&ink) {
            Ok(imported) => return Ok(imported),
            Err(flaw) if flaw.cause == Cause::Forks => return Err(flaw),
            Err(flaw) => first_flaw = first_flaw.or(Some(flaw)),
        }
    }
    Err(first_flaw.unwrap_or(Cause::NoRoad.into()))
}

fn build(ink: &Grid) -> Result<Imported, Flaw> {
    let (scaled, frame) = fit::scale(&survey::survey(ink)?);
    Imported::from_scaled(&scaled, frame)
}
