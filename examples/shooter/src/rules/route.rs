//! Pathfinding, by a breadth-first search of the map's cells.

use super::{Arena, arena::SIDES, tuning::CELL};
use std::collections::VecDeque;
use warpback_core::math::{IVec2, Vec2};

/// A walker heads for the furthest of this many cells of its route that it can reach in a straight line.
const LOOK_AHEAD: usize = 6;

impl Arena {
    /// Returns the direction in which to walk to get round the walls to `goal`, or zero if there is no way.
    pub(super) fn way_to(&self, from: Vec2, goal: Vec2) -> Vec2 {
        if self.can_walk(from, goal) {
            return (goal - from).normalize_or_zero();
        }
        let route = self
            .route(self.cell_at(from), self.cell_at(goal))
            .unwrap_or_default();
        let mut points = route.iter().map(|cell| (cell.as_vec2() + 0.5) * CELL);
        let first = points.next();
        let target = points.rfind(|point| self.can_walk(from, *point)).or(first);
        target.map_or(Vec2::ZERO, |point| (point - from).normalize_or_zero())
    }

    /// Lists the first cells after `start` of a shortest route.
    fn route(&self, start: IVec2, goal: IVec2) -> Option<Vec<IVec2>> {
        // The search spreads from the goal, and each cell notes the side by which it was entered.
        let mut entries: Vec<Option<u8>> = vec![None; self.map.size().element_product() as usize];
        let mut frontier = VecDeque::from([goal]);
        while entries[self.index_of(start)?].is_none() {
            let cell = frontier.pop_front()?;
            for (side, step) in (0..).zip(SIDES) {
                let next = cell + step;
                let Some(index) = self.index_of(next) else {
                    continue;
                };
                if entries[index].is_none() && next != goal && self.is_floor_cell(next) {
                    entries[index] = Some(side);
                    frontier.push_back(next);
                }
            }
        }
        let step_back =
            |cell: &IVec2| Some(*cell - SIDES[usize::from(entries[self.index_of(*cell)?]?)]);
        Some(
            std::iter::successors(step_back(&start), step_back)
                .take(LOOK_AHEAD)
                .collect(),
        )
    }
}
