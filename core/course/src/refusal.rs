//! The errors of an import: why a file cannot be raced, and where the fault is.

use crate::{
    drawing::Drawing,
    messages::{self, Lang},
    preview,
};
use std::fmt;
use warpback_core::math::Vec2;

/// Why a file was refused. The English messages explain each cause.
#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    FileTooLarge,
    SvgTooLarge,
    SvgTooIntricate,
    PictureInSvg,
    UnnamedDegrees,
    PictureTooLarge,
    TooManyCells,
    TooManyPoints,
    /// The picture could not be decoded. This holds the decoder's own message.
    BadPicture(String),
    /// The file is of a kind that is not read. This holds the kind's name, if it is known.
    OtherKind(Option<String>),
    BadCell(String),
    BadPoint {
        line: u32,
        found: String,
    },
    NoRoadInText,
    NoRoad,
    Noisy,
    Open,
    Filled,
    DeadEnd,
    Forks,
    TwoRoads,
    /// Each of the marks is on a band that may be the road.
    Ambiguous,
    TooClose,
    Narrow,
    Tiny,
    Intricate,
}

/// A cause, and the points at which it was found, in cells of the drawing.
#[derive(Clone, Debug)]
pub struct Flaw {
    pub cause: Cause,
    pub marks: Vec<Vec2>,
}

impl Flaw {
    pub fn at(cause: Cause, marks: impl IntoIterator<Item = Vec2>) -> Self {
        Self { cause, marks: marks.into_iter().collect() }
    }
}

impl From<Cause> for Flaw {
    fn from(cause: Cause) -> Self {
        Self::at(cause, [])
    }
}

/// The error for a file that cannot be raced.
#[derive(Debug)]
pub struct Refusal {
    pub(crate) cause: Cause,
    /// The points at which the fault was found, in cells of the file.
    marks: Vec<Vec2>,
    /// The file as it was read, if the import got that far.
    drawing: Option<Box<Drawing>>,
}

impl From<Cause> for Refusal {
    fn from(cause: Cause) -> Self {
        Self { cause, marks: Vec::new(), drawing: None }
    }
}

impl Refusal {
    pub(crate) fn in_drawing(flaw: Flaw, drawing: Drawing) -> Self {
        let marks = flaw.marks.iter().map(|at| drawing.sheet.in_file(*at)).collect();
        Self { cause: flaw.cause, marks, drawing: Some(Box::new(drawing)) }
    }

    /// The points at which the fault was found, in cells of the file.
    pub fn marks(&self) -> &[Vec2] {
        &self.marks
    }

    /// If the file has several plausible roads, a point on each of them, in cells of the file. Pass one to
    /// [`import_at`](crate::import_at).
    pub fn choices(&self) -> &[Vec2] {
        if self.cause == Cause::Ambiguous { &self.marks } else { &[] }
    }

    /// A PNG of the file as it was read, with rings round the fault. `None` if nothing could be read.
    pub fn preview(&self) -> Option<Vec<u8>> {
        let drawing = self.drawing.as_ref()?;
        let marks: Vec<_> = self.marks.iter().map(|at| drawing.sheet.in_drawing(*at)).collect();
        Some(preview::of_fault(&drawing.picture, &marks))
    }

    /// The top left and the bottom right corner of the [preview](Self::preview), in cells of the file.
    pub fn preview_corners(&self) -> Option<[Vec2; 2]> {
        let drawing = self.drawing.as_ref()?;
        Some(preview::corners_of_fault(&drawing.picture).map(|at| drawing.sheet.in_file(at)))
    }

    /// A message that gives the cause, where it is, and what to do about it.
    pub fn message(&self, lang: Lang) -> String {
        let name = |at: &Vec2| Some(self.drawing.as_ref()?.sheet.name(*at, lang));
        messages::refusal(&self.cause, &self.marks.iter().filter_map(name).collect::<Vec<_>>(), lang)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message(Lang::English))
    }
}

impl std::error::Error for Refusal {}
