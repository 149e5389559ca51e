//! Reads a table of the points of a centre line, as databases of circuits give it: x and y, and perhaps the road's
//! width, or its width to each side. There may be a header, comments and other columns.

mod columns;

use super::numbered_lines;
use crate::{
    Imported, Refusal,
    drawing::Drawing,
    line::{self, path},
    pixels::{BLACK, WHITE},
    refusal::{Cause, Flaw},
    sheet::{Naming, Sheet},
};
use columns::Columns;
use warpback_core::math::{Vec2, Vec3};
use warpback_games::race::course::Grid;

pub const MAX_POINTS: usize = 100_000;
const MAX_COLUMNS: usize = 32;
/// The separators, in the order in which they are tried. The comma comes after those that allow a decimal comma.
const SEPARATORS: [char; 5] = ['\t', ';', '|', ',', ' '];
/// The points are scaled to a drawing whose longer side is this many cells.
const SIDE: f32 = 800.0;
/// A later lap passes within this many of those cells of the first point.
const PASSING: f32 = 6.0;
const METRES_IN_DEGREE: f32 = 111_195.0;

/// One line of the table. A field that holds no number is `None`.
struct Row {
    line: u32,
    numbers: Vec<Option<f64>>,
}

impl Row {
    fn get(&self, column: usize) -> Option<f64> {
        *self.numbers.get(column)?
    }

    /// How many of its fields hold a number.
    fn count(&self) -> usize {
        self.numbers.iter().flatten().count()
    }

    fn is_point(&self) -> bool {
        self.count() >= 2
    }
}

/// Returns `None` if the text is not such a table.
pub fn import(text: &str) -> Option<Result<Imported, Refusal>> {
    let lines: Vec<_> = numbered_lines(text).take(MAX_POINTS + 100).collect();
    let separator = separator(&lines)?;
    let rows: Vec<Row> = lines.iter().map(|(line, text)| row(*line, text, separator)).collect();
    let table = table(&lines, &rows, separator)?;
    let points: Vec<&Row> = table.iter().map(|index| &rows[*index]).collect();
    if points.len() < 3 || is_grid_of_digits(&points) {
        return None;
    } else if points.len() > MAX_POINTS {
        return Some(Err(Cause::TooManyPoints.into()));
    }
    let columns = match columns::find(lines[..table[0]].iter().map(|(_, text)| *text), separator, &points) {
        Ok(columns) => columns,
        Err(cause) => return Some(Err(cause.into())),
    };
    let is_bad = |index: &&usize| rows[**index].get(columns.x).zip(rows[**index].get(columns.y)).is_none();
    if let Some(&index) = table.iter().find(is_bad) {
        let (line, text) = lines[index];
        return Some(Err(Cause::BadPoint { line, found: text.trim().chars().take(40).collect() }.into()));
    }
    Some(build(&points, &columns))
}

/// The indices of the rows that are meant as points, without titles, the header, comments and notes.
fn table(lines: &[(u32, &str)], rows: &[Row], separator: char) -> Option<Vec<usize>> {
    let is_comment = |index: usize| lines[index].1.trim_start().starts_with(['#', '%']);
    let is_point = |index: &usize| rows[*index].is_point() && !is_comment(*index);
    let mut points = (0..rows.len()).filter(is_point);
    let (mut first, mut last) = (points.next()?, points.next_back()?);
    // A title or a count may have numbers in it too, but not in the same columns, or not below the header.
    let shape = |row: &Row| row.numbers.iter().take(3).map(Option::is_some).collect::<Vec<_>>();
    let is_typical =
        |index: usize| is_point(&index) && shape(&rows[index]) == shape(&rows[first.midpoint(last)]);
    let is_blank = |index: usize| fields(lines[index].1, separator).all(str::is_empty);
    let is_header = |index: usize| rows[index].count() == 0 && !is_comment(index) && !is_blank(index);
    first = (first..last).find(|index| is_typical(*index) && !is_header(index + 1))?;
    // A first or last point with a mistake in it is reported, and not passed over as a title or a note.
    let is_spoilt = |index: usize, beside: usize| {
        let has_label = fields(lines[index].1, separator)
            .next()
            .is_some_and(|field| field.len() > 3 && field.chars().all(char::is_alphabetic));
        rows[index].numbers.len() == rows[beside].numbers.len()
            && rows[index].count() + 1 == rows[beside].count()
            && !is_comment(index)
            && !has_label
    };
    first -= usize::from(first > 0 && is_spoilt(first - 1, first));
    last += usize::from(last + 1 < rows.len() && is_spoilt(last + 1, last));

    Some((first..=last).filter(|index| !is_comment(*index) && !is_blank(*index)).collect())
}

/// The separator that gives the most lines with two or more numbers and nothing much else.
fn separator(lines: &[(u32, &str)]) -> Option<char> {
    let middle = &lines[lines.len() / 3..];
    let sample = &middle[..middle.len().min(20)];
    let fits = |separator: &char| {
        2 * sample.iter().filter(|(line, text)| row(*line, text, *separator).is_point()).count()
            > sample.len()
    };
    SEPARATORS.into_iter().find(fits)
}

/// Splits a line into trimmed fields. A separator between quotation marks is part of its field.
fn fields(line: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    let ends_field = move |character: char| {
        is_quoted ^= character == '"';
        !is_quoted && character == separator
    };
    let fields = line.split(ends_field).map(|field| field.trim().trim_matches('"').trim());
    fields.filter(move |field| separator != ' ' || !field.is_empty()).take(MAX_COLUMNS)
}

fn row(line: u32, text: &str, separator: char) -> Row {
    let plain = |character: char| match character {
        ',' | '．' => '.',
        '−' | '－' => '-',
        '０'..='９' => char::from(b'0' + (u32::from(character) - u32::from('０')) as u8),
        _ => character,
    };
    let number = |field: &str| {
        let text: String = field.trim_start_matches('\'').chars().map(plain).collect();
        text.parse().ok().filter(|number: &f64| number.abs() < 1e12)
    };
    // Brackets round a whole point mean nothing, but round one number they may mean that it is negative.
    let inner = text
        .trim()
        .trim_end_matches(',')
        .strip_prefix(['(', '['])
        .and_then(|rest| rest.strip_suffix([')', ']']));
    let text = inner.filter(|inner| !inner.contains([')', ']'])).unwrap_or(text);
    Row { line, numbers: fields(text, separator).map(number).collect() }
}

/// Whether the rows are those of a grid of 1 and 0 with a mistake in it, which its own reader explains better.
fn is_grid_of_digits(rows: &[&Row]) -> bool {
    let numbers = || rows.iter().flat_map(|row| row.numbers.iter().flatten());
    4 * numbers().filter(|number| [0.0, 1.0].contains(number)).count() > 3 * numbers().count()
}

fn build(rows: &[&Row], columns: &Columns) -> Result<Imported, Refusal> {
    // Map coordinates are too large for single precision, until they are measured from the first point.
    let position = |row: &Row| [columns.x, columns.y].map(|column| row.get(column).unwrap_or(0.0));
    let [first_x, first_y] = position(rows[0]);
    let (first, unit) = if columns.is_in_degrees {
        let cosine = Vec2::from_angle(first_y.to_radians() as f32).x;
        (Vec2::ZERO, Vec2::new(cosine, 1.0) * METRES_IN_DEGREE)
    } else {
        (Vec2::new(first_x as f32, first_y as f32), Vec2::ONE)
    };
    let point = |row: &&Row| {
        let [x, y] = position(row);
        let width: f64 = columns.widths.iter().filter_map(|column| row.get(*column)).sum();
        (Vec2::new((x - first_x) as f32, (y - first_y) as f32) * unit).extend(width as f32)
    };
    let in_file: Vec<Vec3> = rows.iter().map(point).collect();
    let [least, most] = path::bounds(&in_file);
    let step = (most - least).max_element() / SIDE;
    if step < 1e-12 {
        return Err(Cause::Tiny.into());
    }
    // A table's y runs upwards, as on a map, and a drawing's runs downwards.
    let (corner, steps) = (Vec2::new(least.x, most.y), Vec2::new(step, -step));
    let points: Vec<Vec3> =
        in_file.iter().map(|point| (point - corner.extend(0.0)) / steps.extend(step)).collect();

    let lines = in_file.iter().zip(rows).map(|(point, row)| (first + point.truncate(), row.line)).collect();
    let sheet = Sheet { origin: first + corner, step: steps, naming: Naming::Table(lines) };
    let mut picture = Grid::filled(((most - least) / step).as_ivec2() + 1, WHITE);
    for point in path::resample_open(&points, 1.0) {
        picture.paint(point.truncate(), 2.5, BLACK);
    }
    Drawing { picture, sheet }.conclude(close(points).and_then(line::road_of_table))
}

/// Closes the line. Its last point may repeat the first, stop a little short of it, or run on for more laps.
fn close(mut points: Vec<Vec3>) -> Result<Vec<Vec3>, Flaw> {
    points.truncate(first_lap(&points));
    let flat: Vec<Vec2> = points.iter().map(|point| point.truncate()).collect();
    let longest_step = flat.windows(2).map(|pair| pair[0].distance(pair[1])).fold(0.0, f32::max);
    let gap = flat[0].distance(flat[flat.len() - 1]);
    let is_polygon = points.len() < 20;
    if gap <= longest_step * if is_polygon { 2.0 } else { 1.01 } {
        return Ok(points);
    }
    path::close(&points, (2.0 * longest_step).max(SIDE / 10.0))
}

/// The number of points until the line passes its start again, going the same way.
fn first_lap(points: &[Vec3]) -> usize {
    let at = |index: usize| points[index].truncate();
    let Some(away) = (0..points.len()).find(|index| at(*index).distance(at(0)) > 2.0 * PASSING) else {
        return points.len();
    };
    let heading = (at(away) - at(0)).normalize();
    let passes_start = |index: &usize| {
        let (from, to) = (at(index - 1) - at(0), at(*index) - at(0));
        let is_abreast =
            from.dot(heading) < 0.0 && to.dot(heading) >= 0.0 && to.perp_dot(heading).abs() < PASSING;
        is_abreast && (to - from).normalize().dot(heading) > 0.9
    };
    (away + 1..points.len()).find(passes_start).unwrap_or(points.len())
}
