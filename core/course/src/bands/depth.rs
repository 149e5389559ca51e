//! The distance transform of a mask, and the morphological closing that is built on it.

use warpback_games::race::course::Grid;

/// The distance that stands for one cell. With 7 for a diagonal and 11 for a knight's move, it is right to within 2%.
pub const CELL: u16 = 5;
/// The outermost cells of a mask are not worked out, so it needs a margin of this many.
pub const MARGIN: i32 = 2;

/// For each cell of a mask, the distance to the nearest cell outside it. This is the two-pass chamfer transform.
pub fn depths(mask: &Grid) -> Grid<u16> {
    let mut depths = Grid::filled(mask.size(), 0);
    depths.cells = mask.cells.iter().map(|is_inside| if *is_inside { u16::MAX / 2 } else { 0 }).collect();
    let (row, margin) = (mask.size().x as usize, MARGIN as usize);
    let steps = [
        (1, 5),
        (row - 2, 11),
        (row - 1, 7),
        (row, 5),
        (row + 1, 7),
        (row + 2, 11),
        (2 * row - 1, 11),
        (2 * row + 1, 11),
    ];
    // The second pass runs backwards, which is the same as the first on the grid turned half round.
    for _ in 0..2 {
        let cells = &mut depths.cells;
        for start in (margin..mask.size().y as usize - margin).map(|y| y * row) {
            for index in start + margin..start + row - margin {
                if cells[index] > 0 {
                    cells[index] = steps
                        .iter()
                        .fold(cells[index], |least, (back, cost)| least.min(cells[index - back] + cost));
                }
            }
        }
        cells.reverse();
    }
    depths
}

/// Fills the gaps in a mask that are narrower than twice `radius`.
pub fn closed(mask: &Grid, radius: f32) -> Grid {
    let (padding, reach) = (radius as i32 + 2 * MARGIN, (radius * f32::from(CELL)) as u16);
    let outside = depths(&Grid::from_fn(mask.size() + 2 * padding, |at| !mask.is_road(at - padding)));
    let mut grown = Grid::filled(outside.size(), false);
    grown.cells = outside.cells.iter().map(|distance| *distance <= reach).collect();
    let inside = depths(&grown);
    Grid::from_fn(mask.size(), |at| inside.get(at + padding).is_some_and(|depth| depth > reach))
}
