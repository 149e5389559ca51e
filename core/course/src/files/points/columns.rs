//! Finds which of a table's columns hold x, y and the road's width.

use super::{MAX_COLUMNS, Row, fields};
use crate::refusal::Cause;

/// A circuit spans less than this many degrees.
const WIDEST_IN_DEGREES: f64 = 0.2;
/// A column with no name is taken for a width only if the course is this many times as large. Otherwise it is a height.
const LEAST_WIDTHS_ACROSS: f64 = 10.0;

pub struct Columns {
    pub x: usize,
    pub y: usize,
    /// The columns whose sum is the road's width.
    pub widths: Vec<usize>,
    /// Whether x is a longitude and y a latitude.
    pub is_in_degrees: bool,
}

/// `lines_above` are those before the first point, of which one may be a header.
pub fn find<'a>(
    lines_above: impl DoubleEndedIterator<Item = &'a str>,
    separator: char,
    rows: &[&Row],
) -> Result<Columns, Cause> {
    let table = Table(rows);
    let header =
        lines_above.rev().find_map(|line| table.named(&names(line, separator, rows[0].numbers.len())));
    header.map_or_else(|| table.unnamed(), Ok)
}

/// The words of each name in a header. `x_m`, `pos.x`, `PosX` and `X (mm)` all have the word `x`.
fn names(line: &str, separator: char, columns: usize) -> Vec<Vec<String>> {
    let words = |name: &str| {
        let mut spaced = String::new();
        for (letter, before) in name.chars().zip(" ".chars().chain(name.chars())) {
            spaced.extend((letter.is_uppercase() && before.is_lowercase()).then_some(' '));
            spaced.extend(letter.to_lowercase());
        }
        spaced.split(|it: char| !it.is_alphabetic()).map(String::from).collect()
    };
    let is_unit = |field: &&str| separator == ' ' && field.starts_with(['(', '[']);
    let fields = fields(line.trim_start_matches(['#', '%', ' ']), separator);
    let mut names: Vec<Vec<String>> = fields.filter(|field| !is_unit(field)).map(words).collect();
    // R gives the column of row numbers no name at all.
    if line.starts_with('"') && names.len() + 1 == columns {
        names.insert(0, Vec::new());
    }
    names
}

struct Table<'a>(&'a [&'a Row]);

impl Table<'_> {
    fn values(&self, column: usize) -> impl DoubleEndedIterator<Item = f64> {
        self.0.iter().filter_map(move |row| row.get(column))
    }

    fn span(&self, column: usize) -> f64 {
        self.values(column).fold(f64::MIN, f64::max) - self.values(column).fold(f64::MAX, f64::min)
    }

    /// Whether two columns are a longitude and a latitude, judged by their tiny span far from zero.
    fn are_degrees(&self, x: usize, y: usize) -> bool {
        let furthest = |column: usize| self.values(column).map(f64::abs).fold(0.0, f64::max);
        self.span(x).max(self.span(y)) < WIDEST_IN_DEGREES
            && furthest(x) <= 180.0
            && furthest(y) <= 90.0
            && furthest(x).max(furthest(y)) > 2.0
    }

    /// Finds the columns by their names. Returns `None` if the names are not those of a header.
    fn named(&self, names: &[Vec<String>]) -> Option<Columns> {
        let all = |wanted: &'static [&str]| {
            (0..names.len())
                .filter(move |column| names[*column].iter().any(|word| wanted.contains(&word.as_str())))
        };
        let find = |wanted| all(wanted).next();
        let widths = all(&["w", "width", "幅"]).take(2).collect();
        let longitude = find(&["lon", "lng", "long", "longitude", "経度"]);
        if let Some((x, y)) = longitude.zip(find(&["lat", "latitude", "緯度"])).filter(|(x, y)| x != y) {
            return Some(Columns { x, y, widths, is_in_degrees: true });
        }
        let x = find(&["x", "east", "easting"])?;
        // In many game engines y is the height, and the road lies in x and z.
        let is_height = |y: &usize| 5.0 * self.span(*y) < self.span(x);
        let y = match (find(&["y", "north", "northing"]), find(&["z"])) {
            (Some(y), Some(z)) if is_height(&y) && self.span(z) > self.span(y) && !self.are_degrees(x, y) => {
                z
            }
            (y, z) => y.or(z)?,
        };
        (x != y).then(|| Columns { x, y, widths, is_in_degrees: self.are_degrees(x, y) })
    }

    /// Without a header, x and y are the first two columns of numbers that both rise and fall, as those of a loop must.
    /// So a row's number, a time or a distance is passed over. One or two more columns of small numbers are widths.
    fn unnamed(&self) -> Result<Columns, Cause> {
        let is_coordinate = |column: &usize| {
            2 * self.values(*column).count() > self.0.len()
                && !self.values(*column).is_sorted()
                && !self.values(*column).rev().is_sorted()
        };
        let mut coordinates = (0..MAX_COLUMNS).filter(is_coordinate);
        let (x, y) = coordinates.next().zip(coordinates.next()).unwrap_or((0, 1));
        if self.span(x) > 0.0 && (self.are_degrees(x, y) || self.are_degrees(y, x)) {
            return Err(Cause::UnnamedDegrees);
        }
        let rest: Vec<_> =
            (y + 1..MAX_COLUMNS).filter(|column| self.values(*column).next().is_some()).collect();
        let widest = self.span(x).max(self.span(y)) / LEAST_WIDTHS_ACROSS;
        let is_width = |column: &usize| self.values(*column).all(|width| width > 0.0 && width < widest);
        let widths = if rest.len() <= 2 && rest.iter().all(is_width) { rest } else { Vec::new() };
        Ok(Columns { x, y, widths, is_in_degrees: false })
    }
}
