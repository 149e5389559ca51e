//! The errors of an import: why a file cannot be raced, where the fault is, and the message for its author.

use crate::{MAX_FILE_BYTES, MAX_FILE_SIDE, preview};
use std::fmt;
use warpback_core::math::Vec2;
use warpback_games::race::course::Grid;

/// The language of a message.
#[derive(Clone, Copy, Debug)]
pub enum Lang {
    /// English.
    English,
    /// Japanese.
    Japanese,
}

/// Why a file was refused. The messages in `english` explain each cause.
#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    FileTooLarge,
    TooManyCells,
    /// The picture could not be decoded. This holds the decoder's own message.
    BadPicture(String),
    UnknownKind,
    BadCell(String),
    NoRoad,
    Noisy,
    Open,
    Filled,
    DeadEnd,
    Forks,
    TwoRoads,
    TooClose,
    Narrow,
    Tiny,
    Intricate,
}

/// A cause, and the points at which it was found, in cells of the file.
#[derive(Debug)]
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

/// The kind of file, which decides how a message names a point in it.
#[derive(Clone, Copy, Debug)]
pub enum Sheet {
    Picture,
    /// A text file, with the line and column of the grid's first cell, counted from 1.
    Text {
        line: u32,
        column: u32,
    },
}

impl Sheet {
    pub fn name(self, at: Vec2, lang: Lang) -> String {
        let (x, y) = (at.x as u32, at.y as u32);
        match (self, lang) {
            (Self::Picture, _) => format!("x={x}, y={y}"),
            (Self::Text { line, column }, Lang::English) => {
                format!("line {}, column {}", line + y, column + x)
            }
            (Self::Text { line, column }, Lang::Japanese) => format!("{}行{}列", line + y, column + x),
        }
    }
}

/// The error for a file that cannot be raced.
#[derive(Debug)]
pub struct Refusal {
    pub(crate) flaw: Flaw,
    /// The road as it was read, if the import got that far.
    pub(crate) drawn: Option<(Grid, Sheet)>,
}

impl From<Cause> for Refusal {
    fn from(cause: Cause) -> Self {
        Self { flaw: cause.into(), drawn: None }
    }
}

impl Refusal {
    /// The points at which the fault was found, in cells of the file.
    pub fn marks(&self) -> &[Vec2] {
        &self.flaw.marks
    }

    /// A PNG of the road as it was read, with rings round the fault. `None` if nothing could be read.
    pub fn preview(&self) -> Option<Vec<u8>> {
        self.drawn.as_ref().map(|(grid, _)| preview::of_fault(grid, self.marks()))
    }

    /// A message that gives the cause, where it is, and what to do about it.
    pub fn message(&self, lang: Lang) -> String {
        let sheet = self.drawn.as_ref().map_or(Sheet::Picture, |(_, sheet)| *sheet);
        let names: Vec<_> = self.marks().iter().map(|at| sheet.name(*at, lang)).collect();
        match lang {
            Lang::English => english(&self.flaw.cause, &names.join(" and ")),
            Lang::Japanese => japanese(&self.flaw.cause, &names.join(" と ")),
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message(Lang::English))
    }
}

impl std::error::Error for Refusal {}

fn english(cause: &Cause, at: &str) -> String {
    match cause {
        Cause::FileTooLarge => format!("the file is over {} MiB; make it smaller", MAX_FILE_BYTES >> 20),
        Cause::TooManyCells => format!("it is over {MAX_FILE_SIDE} cells wide or high; make it smaller"),
        Cause::BadPicture(detail) => {
            format!("the picture cannot be read ({detail}); save it again as PNG or JPEG")
        }
        Cause::UnknownKind => {
            "this is not PNG, JPEG or UTF-8 text; save it as one of those, or as CSV".into()
        }
        Cause::BadCell(found) => format!("{at} holds {found:?}; write 1 for road and 0 for the rest"),
        Cause::NoRoad => {
            "there is no road; draw it in black, or in text write rows of 1 for road and 0 for the rest"
                .into()
        }
        Cause::Noisy => "it is covered in specks; draw the road in solid black on a plain ground".into(),
        Cause::Open => {
            format!("the road does not close into a loop; it ends near {at}. Draw no start line across it")
        }
        Cause::Filled => {
            format!("the shape at {at} is filled in, so the road does not close round any land; draw a loop")
        }
        Cause::DeadEnd => {
            format!("no lap goes near {at}: the road has a dead end there, or two stretches touch")
        }
        Cause::Forks => format!("the road crosses or forks near {at}; a course is one loop"),
        Cause::TwoRoads => format!(
            "there is a second road near {at}; rub it out or, if the two are the borders, fill in between them"
        ),
        Cause::TooClose => format!(
            "the road runs too close to itself near {at}; leave more land there, or draw it thicker and shorter"
        ),
        Cause::Narrow => format!(
            "the road is too narrow near {at}; keep it over a third of its average width, or thin the widest part"
        ),
        Cause::Tiny => "the loop is too small; leave more land inside it".into(),
        Cause::Intricate => "the road is too long or too ragged to race; draw a simpler one".into(),
    }
}

fn japanese(cause: &Cause, at: &str) -> String {
    match cause {
        Cause::FileTooLarge => {
            format!("ファイルが {} MiB を超えています。小さくしてください", MAX_FILE_BYTES >> 20)
        }
        Cause::TooManyCells => format!("縦か横が {MAX_FILE_SIDE} マスを超えています。小さくしてください"),
        Cause::BadPicture(detail) => {
            format!("画像を読めません（{detail}）。PNG か JPEG で保存し直してください")
        }
        Cause::UnknownKind => "PNG、JPEG、CSV、UTF-8 のテキストのどれかで保存してください".into(),
        Cause::BadCell(found) => format!("{at}に {found:?} があります。道は 1、それ以外は 0 にしてください"),
        Cause::NoRoad => "道がありません。道は黒で描くか、テキストなら 1 で書いてください".into(),
        Cause::Noisy => "細かい点が多すぎます。無地の背景に黒で描いてください".into(),
        Cause::Open => {
            format!("道が輪になっていません。{at} の近くで途切れています。スタートラインは描かないでください")
        }
        Cause::Filled => format!("{at} の形が塗りつぶされています。輪を描いてください"),
        Cause::DeadEnd => format!("{at} の近くが行き止まりか、道どうしがくっついています"),
        Cause::Forks => format!("{at} の近くで道が交差または分岐しています。1本の輪にしてください"),
        Cause::TwoRoads => format!("{at} の近くに別の道があります。消すか、輪郭線ならその間を塗ってください"),
        Cause::TooClose => format!("{at} の近くで道どうしが近すぎます。間をあけてください"),
        Cause::Narrow => format!("{at} の近くで道が細すぎます。ほかの部分の3分の1より太くしてください"),
        Cause::Tiny => "輪が小さすぎます。内側を広くしてください".into(),
        Cause::Intricate => "道が長すぎるか複雑すぎます。単純にしてください".into(),
    }
}
