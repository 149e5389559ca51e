//! A file as a picture, and the choice between the two ways of finding its road.
//!
//! Reading the drawing as ink comes first, because stored leaderboards hang on the ids that it gives. That reading
//! stands unless the picture's bands show that it has taken something else for the road.

use crate::{
    Imported, Refusal,
    bands::Bands,
    ink,
    pixels::{Colour, Picture, are_alike, on_white},
    refusal::{Cause, Flaw},
    sheet::Sheet,
};
use warpback_core::math::Vec2;
use warpback_games::race::course::Grid;

#[derive(Debug)]
pub struct Drawing {
    pub picture: Picture,
    pub sheet: Sheet,
}

impl Drawing {
    /// Finds the road in a picture. `road` is the point that the author has chosen, if any, in cells of the file.
    pub fn read(self, road: Option<Vec2>) -> Result<Imported, Refusal> {
        let as_ink = ink::read(ink::threshold::inks(&self.picture).map(ink::tidy));
        self.settle(as_ink, road)
    }

    /// Finds the road in a grid of text, whose reader knows the ways in which it may be ink.
    pub fn read_inks(self, inks: Vec<Grid>, road: Option<Vec2>) -> Result<Imported, Refusal> {
        self.settle(ink::read_first(inks), road)
    }

    /// Gives a result the units and the preview of this drawing's file.
    pub fn conclude(self, result: Result<Imported, Flaw>) -> Result<Imported, Refusal> {
        match result {
            Ok(imported) => Ok(Imported { sheet: self.sheet, ..imported }),
            Err(flaw) => Err(Refusal::in_drawing(flaw, self)),
        }
    }

    /// Whether this road is all that is drawn, on a plain ground. Then there is nothing that it could have been mistaken
    /// for, and the search for bands, which takes several times as long as all the rest, can be left out.
    fn shows_only(&self, imported: &Imported) -> bool {
        // The width of a line that had to be widened is too rough to tell one line from two.
        if imported.frame.widening > 0.0 {
            return false;
        }
        let ground = self.picture.cells[0];
        let is_drawn = |pixel: Colour| !are_alike(on_white(pixel), on_white(ground));
        let drawn = self.picture.cells.iter().filter(|pixel| is_drawn(**pixel)).count() as f32;
        let line: Vec<_> = imported.centre_line().collect();
        let count = line.len() as f32;
        let on_drawn =
            line.iter().filter(|(at, _)| self.picture.get(at.as_ivec2()).is_some_and(is_drawn)).count();
        // Soft edges add about a pixel to the road's width.
        let width = line.iter().map(|(_, width)| width).sum::<f32>() / count + 1.0;
        on_drawn as f32 > 0.95 * count && drawn < 1.1 * width * imported.lap
    }

    fn settle(self, as_ink: Result<Imported, Flaw>, road: Option<Vec2>) -> Result<Imported, Refusal> {
        if as_ink.as_ref().is_ok_and(|imported| self.shows_only(imported)) {
            return self.conclude(as_ink);
        }
        let bands = Bands::of(&self.picture);
        let road = road.map(|at| self.sheet.in_drawing(at));
        let result = match as_ink {
            Ok(imported) if !bands.overrule(&imported) => Ok(imported),
            Ok(_) => bands.read(road).unwrap_or(Err(Cause::NoRoad.into())),
            Err(flaw) => match bands.read(road) {
                // Ink that was a whole loop, but an unfit one, says more than a band that was not.
                Some(Err(other)) if flaw.cause == Cause::Narrow && other.cause == Cause::Open => Err(flaw),
                Some(Err(_)) if flaw.cause == Cause::Noisy => Err(flaw),
                Some(result) => result,
                None => Err(flaw),
            },
        };
        self.conclude(result)
    }
}
