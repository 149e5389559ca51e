//! A uniform grid, for finding what is near a point.

use crate::math::Vec2;

/// Ends the linked list of a cell's entries.
const END: u32 = u32::MAX;

/// A spatial index that finds items by their position. It is quick to refill, so clear it and insert everything each tick.
/// The same inserts give the same order of results on every machine.
#[derive(Clone, Debug)]
pub struct Grid<T> {
    half_side: f32,
    cells_a_unit: f32,
    side: usize,
    /// For each cell, the index of its newest entry.
    newest: Vec<u32>,
    /// Each entry is the index of the next older one in its cell, a position and an item.
    entries: Vec<(u32, Vec2, T)>,
}

impl<T> Grid<T> {
    /// Makes a grid that reaches `half_side` each way from the origin. Items further out are still found, more slowly.
    /// A `cell` about as wide as the usual search is quickest.
    pub fn new(half_side: f32, cell: f32) -> Self {
        let side = (2.0 * half_side / cell) as usize + 1;
        Self {
            half_side,
            cells_a_unit: 1.0 / cell,
            side,
            newest: vec![END; side * side],
            entries: Vec::new(),
        }
    }

    /// Removes every item, and keeps the memory for the next ones.
    pub fn clear(&mut self) {
        self.newest.fill(END);
        self.entries.clear();
    }

    /// Adds an item at a point.
    pub fn insert(&mut self, at: Vec2, item: T) {
        let cell = self.line(at.y) * self.side + self.line(at.x);
        let older = std::mem::replace(&mut self.newest[cell], self.entries.len() as u32);
        self.entries.push((older, at, item));
    }

    /// Calls `found` with each item within `reach` of `centre`, and that item's position.
    pub fn search(&self, centre: Vec2, reach: f32, mut found: impl FnMut(Vec2, &T)) {
        let (first, last) = (self.line(centre.x - reach), self.line(centre.x + reach));
        for row in self.line(centre.y - reach)..=self.line(centre.y + reach) {
            for column in first..=last {
                let mut next = self.newest[row * self.side + column];
                while let Some((older, at, item)) = self.entries.get(next as usize) {
                    if at.distance_squared(centre) <= reach * reach {
                        found(*at, item);
                    }
                    next = *older;
                }
            }
        }
    }

    /// Returns the row or column that holds a coordinate, or the nearest one if it is outside the grid.
    fn line(&self, coordinate: f32) -> usize {
        (((coordinate + self.half_side) * self.cells_a_unit) as u32 as usize).min(self.side - 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::Dice;

    #[test]
    fn a_search_finds_what_brute_force_finds_inside_and_outside_the_square() {
        let (mut dice, mut grid) = (Dice::new(1), Grid::new(100.0, 16.0));
        let points: Vec<Vec2> = (0..500).map(|_| dice.in_disc(200.0)).collect();
        points.iter().enumerate().for_each(|(index, point)| grid.insert(*point, index));
        for _ in 0..500 {
            let (centre, reach, mut found) = (dice.in_disc(200.0), dice.between(0.0, 80.0), Vec::new());
            grid.search(centre, reach, |_, index| found.push(*index));
            found.sort_unstable();
            let near =
                (0..points.len()).filter(|&index| points[index].distance_squared(centre) <= reach * reach);
            assert_eq!(found, near.collect::<Vec<_>>());
        }
    }
}
