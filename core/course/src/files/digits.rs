//! Reads a grid of 1 for road and 0 for the rest, from text or CSV. Rows may differ in length, and there may be a title above and notes below.

use crate::{
    Imported, MAX_FILE_SIDE, Refusal,
    drawing::Drawing,
    ink, pixels,
    refusal::{Cause, Flaw},
    sheet::Sheet,
};
use warpback_core::math::{IVec2, Vec2};
use warpback_games::race::course::Grid;

const MAX_SIDE: usize = MAX_FILE_SIDE as usize;
/// The separators, in the order in which they are tried. The comma comes last, because it may be a decimal point.
const SEPARATORS: [u8; 4] = *b"\t;|,";

#[derive(Default)]
struct Row {
    line: u32,
    cells: Vec<bool>,
    /// The number of cells that hold a 0 or a 1.
    good: usize,
    /// The number of cells that hold something else.
    bad: usize,
    /// The column and text of the first two bad cells. Two are kept because the first may be the row's label.
    faults: Vec<(usize, String)>,
}

impl Row {
    fn push(&mut self, field: &str) {
        let value = cell(field.trim());
        self.good += usize::from(value.is_some() && !field.trim().is_empty());
        self.bad += usize::from(value.is_none());
        if value.is_none() && self.faults.len() < 2 {
            self.faults.push((self.cells.len(), field.trim().chars().take(20).collect()));
        }
        self.cells.push(value == Some(true));
    }

    fn is_of_grid(&self) -> bool {
        self.good > self.bad
    }
}

pub fn import(text: &str, road: Option<Vec2>) -> Result<Imported, Refusal> {
    let (grid, sheet) = read(text)?;
    if !grid.cells.contains(&true) {
        return Err(Cause::NoRoadInText.into());
    }
    Drawing { picture: pixels::of_ink(&grid), sheet }.read_inks(vec![ink::tidy(grid)], road)
}

fn read(text: &str) -> Result<(Grid, Sheet), Refusal> {
    let separator = separator(text);
    let rows = rows(text, separator)?;
    let (first, last) = rows
        .iter()
        .position(Row::is_of_grid)
        .zip(rows.iter().rposition(Row::is_of_grid))
        .ok_or(Cause::NoRoadInText)?;
    let rows = &rows[first..=last];
    let labelled = rows.iter().filter(|row| row.faults.first().is_some_and(|(column, _)| *column == 0));
    let labels = usize::from(separator.is_some() && 2 * labelled.count() > rows.len());

    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let size = IVec2::new((width - labels).max(1) as i32, rows.len() as i32);
    let grid = Grid::from_fn(size, |at| rows[at.y as usize].cells.get(at.x as usize + labels) == Some(&true));
    let fault = rows
        .iter()
        .zip(0..)
        .find_map(|(row, y)| Some((row.faults.iter().find(|(x, _)| *x >= labels)?, row.line, y)));
    // Empty lines are not rows, so the first line's number is counted back from the row that a message will name.
    let sheet = |line: u32, y: u32| Sheet::grid(line - y, 1 + labels as u32);
    let Some(((x, found), line, y)) = fault else {
        let road = rows.iter().zip(0..).find(|(row, _)| row.cells.contains(&true));
        return Ok((grid, road.map_or(sheet(1, 0), |(row, y)| sheet(row.line, y))));
    };
    let flaw = Flaw::at(Cause::BadCell(found.clone()), [Vec2::new((x - labels) as f32, y as f32) + 0.5]);
    Err(Refusal::in_drawing(flaw, Drawing { picture: pixels::of_ink(&grid), sheet: sheet(line, y) }))
}

/// Detects the separator between cells. Returns `None` if each character is a cell.
fn separator(text: &str) -> Option<u8> {
    let mut counts = [0_usize; 256];
    text.bytes().for_each(|byte| counts[usize::from(byte)] += 1);
    let count = |byte: u8| counts[usize::from(byte)];
    let is_common = |byte: &u8| 2 * count(*byte) > count(b'1').max(count(b'\n').max(count(b'\r')) * 4);
    SEPARATORS.into_iter().find(is_common).or(is_common(&b'.').then_some(b' ').filter(is_common))
}

fn rows(text: &str, separator: Option<u8>) -> Result<Vec<Row>, Cause> {
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).delimiter(separator.unwrap_or(0));
    // A lone quotation mark in a title must not swallow the rows.
    reader.quoting(text.matches('"').count().is_multiple_of(2));
    let (mut reader, mut record) = (reader.from_reader(text.as_bytes()), csv::StringRecord::new());
    // Spaces are padding between cells, unless the file has no zeros to speak of, in which case they stand for land.
    let are_spaces_land =
        separator.is_none() && !text.contains("00") && !text.contains("0 0") && !text.contains('０');
    let (mut rows, mut line, mut counted) = (Vec::new(), 1, 0);
    while reader.read_record(&mut record).map_err(|_| Cause::NoRoadInText)? {
        let end = text[..reader.position().byte() as usize].trim_end_matches(['\r', '\n']).len().max(counted);
        let passed = &text[std::mem::replace(&mut counted, end)..end];
        line += (passed.matches(['\r', '\n']).count() - passed.matches("\r\n").count()) as u32;
        let mut row = Row { line, ..Row::default() };
        if separator.is_some() {
            record
                .iter()
                .filter(|field| separator != Some(b' ') || !field.is_empty())
                .take(MAX_SIDE + 2)
                .for_each(|field| row.push(field));
        } else {
            let characters =
                record.as_slice().trim_end().chars().filter(|it| are_spaces_land || !it.is_whitespace());
            characters.take(MAX_SIDE + 2).for_each(|character| row.push(character.encode_utf8(&mut [0; 4])));
        }
        if row.cells.len() > MAX_SIDE + 1 || rows.len() > MAX_SIDE + 16 {
            return Err(Cause::TooManyCells);
        }
        rows.push(row);
    }
    Ok(rows)
}

fn cell(field: &str) -> Option<bool> {
    match field {
        "1" | "１" | "TRUE" | "True" | "true" => Some(true),
        "" | "0" | "０" | "FALSE" | "False" | "false" => Some(false),
        _ => field
            .replace(',', ".")
            .parse::<f32>()
            .ok()
            .filter(|it| [0.0, 1.0].contains(it))
            .map(|it| it == 1.0),
    }
}
