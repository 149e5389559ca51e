//! Reads a table of the points of a centre line, as databases of circuits give it: x and y, and perhaps the road's
//! width, or its width to each side. There may be a header, comments and other columns.

use super::numbered_lines;
use crate::{
    Imported, Refusal,
    drawing::Drawing,
    line::{self, path},
    pixels::{BLACK, WHITE},
    refusal::{Cause, Flaw},
    sheet::{Naming, Sheet},
};
use warpback_core::math::{Vec2, Vec3};
use warpback_games::race::course::Grid;

pub const MAX_POINTS: usize = 100_000;
const MAX_COLUMNS: usize = 32;
/// The separators, in the order in which they are tried. The comma comes after those that allow a decimal comma.
const SEPARATORS: [char; 5] = ['\t', ';', '|', ',', ' '];
/// The points are scaled to a drawing whose longer side is this many cells.
const SIDE: f32 = 800.0;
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

    fn is_point(&self) -> bool {
        self.numbers.iter().flatten().count() >= 2
    }
}

struct Columns {
    x: usize,
    y: usize,
    /// The columns whose sum is the road's width.
    widths: Vec<usize>,
    is_in_degrees: bool,
}

/// Returns `None` if the text is not such a table.
pub fn import(text: &str) -> Option<Result<Imported, Refusal>> {
    let lines: Vec<_> = numbered_lines(text).take(MAX_POINTS + 100).collect();
    let separator = separator(&lines)?;
    let rows: Vec<Row> = lines.iter().map(|(line, text)| row(*line, text, separator)).collect();
    let is_comment = |index: usize| lines[index].1.trim_start().starts_with(['#', '%']);
    let is_point = |index: &usize| rows[*index].is_point() && !is_comment(*index);
    let mut table = (0..rows.len()).filter(is_point);
    let (mut first, last) = (table.next()?, table.next_back()?);
    // A title may have numbers in it too, but not in the same columns as the table has.
    let shape = |row: &Row| row.numbers.iter().take(3).map(Option::is_some).collect::<Vec<_>>();
    first = (first..=last)
        .find(|index| is_point(index) && shape(&rows[*index]) == shape(&rows[(first + last) / 2]))?;

    let is_blank = |index: usize| fields(lines[index].1, separator).all(str::is_empty);
    let table: Vec<usize> = (first..=last).filter(|index| !is_comment(*index) && !is_blank(*index)).collect();
    let points: Vec<&Row> = table.iter().map(|index| &rows[*index]).collect();
    if points.len() < 3 || is_grid_of_digits(&points) {
        return None;
    } else if points.len() > MAX_POINTS {
        return Some(Err(Cause::TooManyPoints.into()));
    }
    let header = lines[..first].iter().rev().find_map(|(_, text)| named_columns(text, separator, &points));
    let columns = header.unwrap_or_else(|| unnamed_columns(&points));
    let is_bad = |index: &&usize| rows[**index].get(columns.x).zip(rows[**index].get(columns.y)).is_none();
    if let Some(&index) = table.iter().find(is_bad) {
        let (line, text) = lines[index];
        return Some(Err(Cause::BadPoint { line, found: text.trim().chars().take(40).collect() }.into()));
    }
    Some(build(&points, &columns))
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
    let number = |field: &str| {
        let plain = field.trim_start_matches('\'').replace(',', ".").replace('−', "-");
        plain.parse().ok().filter(|number: &f64| number.abs() < 1e12)
    };
    Row { line, numbers: fields(text, separator).map(number).collect() }
}

/// Whether the rows are those of a grid of 1 and 0 with a mistake in it, which its own reader explains better.
fn is_grid_of_digits(rows: &[&Row]) -> bool {
    let numbers = || rows.iter().flat_map(|row| row.numbers.iter().flatten());
    4 * numbers().filter(|number| [0.0, 1.0].contains(number)).count() > 3 * numbers().count()
}

/// Finds the columns by their names, if the line is a header. A name may have a unit or a word round it, as `x_m`,
/// `pos.x` and `X (mm)` do.
fn named_columns(line: &str, separator: char, rows: &[&Row]) -> Option<Columns> {
    let line = line.trim_start_matches(['#', '%', ' ']).to_lowercase();
    let names: Vec<_> = fields(&line, separator).collect();
    let has = |column: &usize, words: &[&str]| {
        names[*column].split(|it: char| !it.is_alphabetic()).any(|word| words.contains(&word))
    };
    let find = |words: &[&str]| (0..names.len()).find(|column| has(column, words));
    let widths = (0..names.len()).filter(|column| has(column, &["w", "width", "幅"])).take(2).collect();
    // In many game engines y is the height, and the road lies in x and z.
    let span = |column: &usize| {
        let values = || rows.iter().filter_map(|row| row.get(*column));
        values().fold(f64::MIN, f64::max) - values().fold(f64::MAX, f64::min)
    };
    let north = [find(&["z"]), find(&["y", "north", "northing"])].into_iter().flatten();
    let flat = find(&["x", "east", "easting"]).zip(north.max_by(|a, b| span(a).total_cmp(&span(b))));
    let (x, y) =
        flat.or(find(&["lon", "lng", "long", "longitude", "経度"]).zip(find(&["lat", "latitude", "緯度"])))?;
    (x != y).then_some(Columns { x, y, widths, is_in_degrees: flat.is_none() })
}

/// Without a header, x and y are the first two columns of numbers that both rise and fall, as those of a loop must.
/// So a row's number, a time or a distance is passed over. One or two more columns of positive numbers are widths.
fn unnamed_columns(rows: &[&Row]) -> Columns {
    let values = |column: usize| rows.iter().filter_map(move |row| row.get(column));
    let is_coordinate = |column: &usize| {
        2 * values(*column).count() > rows.len()
            && !values(*column).is_sorted()
            && !values(*column).rev().is_sorted()
    };
    let mut coordinates = (0..MAX_COLUMNS).filter(is_coordinate);
    let (x, y) = coordinates.next().zip(coordinates.next()).unwrap_or((0, 1));
    let rest: Vec<_> = (y + 1..MAX_COLUMNS).filter(|column| values(*column).next().is_some()).collect();
    let are_widths = rest.len() <= 2 && rest.iter().all(|column| values(*column).all(|width| width > 0.0));
    Columns { x, y, widths: if are_widths { rest } else { Vec::new() }, is_in_degrees: false }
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

/// Closes the line. Its last point may repeat the first, stop a step short of it, or run on past it.
fn close(points: Vec<Vec3>) -> Result<Vec<Vec3>, Flaw> {
    let flat: Vec<Vec2> = points.iter().map(|point| point.truncate()).collect();
    let longest_step = flat.windows(2).map(|pair| pair[0].distance(pair[1])).fold(0.0, f32::max);
    let gap = flat[0].distance(flat[flat.len() - 1]);
    let is_polygon = points.len() < 20;
    if gap <= longest_step * if is_polygon { 2.0 } else { 1.01 } {
        return Ok(points);
    }
    path::close(&points, (2.0 * longest_step).max(SIDE / 10.0))
}
