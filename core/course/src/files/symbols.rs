//! Reads a grid of `#` with spaces or dots. The `#` may be the road, the land or only the road's walls. Any other
//! character is a mark on the road, such as a start line or a car.

use super::numbered_lines;
use crate::{
    Imported, MAX_FILE_SIDE, Refusal,
    drawing::Drawing,
    ink::survey::without_frame,
    pixels::{self, Colour},
    refusal::Cause,
    sheet::Sheet,
};
use warpback_core::math::{IVec2, Vec2};
use warpback_games::race::course::Grid;

const MAX_SIDE: usize = MAX_FILE_SIDE as usize;
const SEPARATORS: [char; 4] = [',', ';', '\t', ' '];

#[derive(Clone, Copy, PartialEq)]
enum Symbol {
    Hash,
    Dot,
    Space,
    Mark,
}

impl Symbol {
    fn of(character: char) -> Self {
        match character {
            '#' | '＃' | '█' | '■' => Self::Hash,
            '.' | '．' | '·' | '・' | '□' => Self::Dot,
            _ if character.is_whitespace() => Self::Space,
            _ => Self::Mark,
        }
    }

    fn colour(self) -> Colour {
        match self {
            Self::Hash => pixels::BLACK,
            Self::Dot => [200, 200, 200, 255],
            Self::Space | Self::Mark => pixels::WHITE,
        }
    }
}

/// Returns `None` if the text is not such a grid.
pub fn import(text: &str, road: Option<Vec2>) -> Option<Result<Imported, Refusal>> {
    let text = &with_hashes(text);
    let lines: Vec<_> = numbered_lines(text).take(2 * MAX_SIDE).collect();
    let first = lines.iter().position(|(_, line)| is_of_grid(line))?;
    let last = lines.iter().rposition(|(_, line)| is_of_grid(line))?;
    let (first_line, lines) = (lines[first].0, &lines[first..=last]);
    if lines.iter().filter(|(_, line)| is_of_grid(line)).count() < 3.max(lines.len() / 2) {
        return None;
    }
    let separator =
        SEPARATORS.into_iter().find(|it| lines.iter().all(|(_, line)| is_separated_by(line, *it)));
    let rows: Vec<_> = lines.iter().map(|(_, line)| row(line, separator)).collect();
    let width = rows.iter().map(Vec::len).max()?;
    if width.max(rows.len()) > MAX_SIDE {
        return Some(Err(Cause::TooManyCells.into()));
    }
    let symbol = |at: IVec2| rows[at.y as usize].get(at.x as usize).copied().unwrap_or(Symbol::Space);
    let grid = Grid::from_fn(IVec2::new(width as i32, rows.len() as i32), symbol);
    let roads = likely_roads(&grid);
    let with_marks_as = |road: Symbol| {
        Grid::from_fn(grid.size(), |at| if symbol(at) == Symbol::Mark { road } else { symbol(at) })
    };
    let ink_of = |road: &Symbol| {
        let marked = with_marks_as(*road);
        without_frame(Grid::from_fn(grid.size(), |at| marked.get(at) == Some(*road)))
    };
    // The picture is for when the `#` are only walls, and marks must not join one wall to the other.
    let marked = with_marks_as(*roads.iter().find(|road| **road != Symbol::Hash)?);
    let picture = Grid::from_fn(grid.size(), |at| marked.get(at).map_or(pixels::WHITE, Symbol::colour));
    Some(
        Drawing { picture, sheet: Sheet::grid(first_line, 1) }
            .read_inks(roads.iter().map(ink_of).collect(), road),
    )
}

/// Writes `#` for another character that is used in its place.
fn with_hashes(text: &str) -> String {
    let commonest = ['X', 'x', '*', '@', '#'].into_iter().max_by_key(|symbol| text.matches(*symbol).count());
    text.replace(commonest.unwrap_or('#'), "#")
}

/// Whether a line is a row of the grid, and not a title, a size or a note. Those have words in them.
fn is_of_grid(line: &str) -> bool {
    let count = |wanted: &[Symbol]| line.chars().filter(|it| wanted.contains(&Symbol::of(*it))).count();
    // A start line is one letter, repeated.
    let is_word = |word: &str| word.chars().any(|it| !word.starts_with(it)) && word.chars().count() > 2;
    let has_words = line.split(|it: char| !it.is_alphanumeric()).any(is_word);
    let symbols = count(&[Symbol::Hash, Symbol::Dot]);
    let letters = line.chars().filter(|it| it.is_alphanumeric()).count();
    // A row with thin walls may have more marks than walls, as `#SSS#` has.
    let is_marked_row = !has_words && count(&[Symbol::Hash]) > 0;
    symbols > letters || is_marked_row
}

/// Whether there is a separator between each two cells of a line, as a spreadsheet writes them.
fn is_separated_by(line: &str, separator: char) -> bool {
    match separator {
        ' ' => line.trim_end().chars().skip(1).step_by(2).all(|it| it == ' '),
        _ => line.contains(separator),
    }
}

fn row(line: &str, separator: Option<char>) -> Vec<Symbol> {
    let in_field =
        |field: &str| field.trim_matches([' ', '"']).chars().next().map_or(Symbol::Space, Symbol::of);
    match separator {
        None => line.trim_end().chars().take(MAX_SIDE + 1).map(Symbol::of).collect(),
        Some(' ') => line.trim_end().chars().step_by(2).take(MAX_SIDE + 1).map(Symbol::of).collect(),
        Some(separator) => line.split(separator).take(MAX_SIDE + 1).map(in_field).collect(),
    }
}

/// The symbols that may stand for road, likeliest first. The one that is commonest along the edge is likely to be land.
fn likely_roads(grid: &Grid<Symbol>) -> Vec<Symbol> {
    let last = grid.size() - 1;
    let rim = || grid.places().filter(|at| (at.cmpeq(IVec2::ZERO) | at.cmpeq(last)).any());
    let mut symbols = [Symbol::Hash, Symbol::Dot, Symbol::Space];
    symbols.sort_by_cached_key(|symbol| rim().filter(|at| grid.get(*at) == Some(*symbol)).count());
    // Dots between walls are road, whatever is outside the walls.
    if symbols[2] == Symbol::Space {
        symbols = [Symbol::Dot, Symbol::Hash, Symbol::Space];
    }
    let is_common =
        |symbol: &Symbol| grid.cells.iter().filter(|it| *it == symbol).count() * 50 > grid.cells.len();
    symbols.into_iter().filter(is_common).collect()
}
