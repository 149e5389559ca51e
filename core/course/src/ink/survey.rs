//! Finds the road among the ink: drops stray marks, fills pinholes, and checks that it is one loop.

use super::fit;
use crate::{
    refusal::{Cause, Flaw},
    regions::{Region, regions},
};
use std::{
    collections::VecDeque,
    f32::consts::{FRAC_PI_8, SQRT_2},
};
use warpback_core::math::{IVec2, Vec2};
use warpback_games::race::course::{AROUND, Grid};

/// A road that has been cleaned, and checked to be one loop.
pub struct Road {
    /// The road, cropped with one cell of land all round it.
    pub grid: Grid,
    /// The position of the grid's first cell in the ink.
    pub origin: IVec2,
    /// The road's average width, in cells.
    pub width: f32,
    pub area: f32,
}

/// Takes the mark with the largest bounding box as the road, and checks that it is the only loop.
pub fn survey(ink: &Grid) -> Result<Road, Flaw> {
    let marks = regions(ink, true)?;
    let main = widest(&marks).ok_or(Cause::NoRoad)?;
    let (origin, mut grid) = (main.least - 1, Grid::filled(main.size() + 2, false));
    main.cells().for_each(|at| grid.set(at - origin, true));

    let least_island = fit::raced_width(mean_width(&grid).0, grid.size());
    let (lands, pinholes): (Vec<_>, Vec<_>) = regions(&grid, false)?
        .into_iter()
        .partition(|land| land.least == IVec2::ZERO || land.area as f32 >= 0.7 * least_island * least_island);
    pinholes.iter().flat_map(Region::cells).for_each(|at| grid.set(at, true));

    let in_ink = |at: IVec2| (at + origin).as_vec2() + 0.5;
    let is_rival = |mark: &&Region| {
        let is_large =
            (mark.size() * 2).cmpge(main.size()).all() || 2 * mark.area > main.area && mark.is_line();
        is_large && !std::ptr::eq(*mark, main)
    };
    // A small curl at the end of a line does not count as a loop.
    let has_infield = lands[1..].iter().any(|land| (land.size() * 4).cmpge(main.size()).any());
    match (lands.len(), marks.iter().find(is_rival)) {
        (1, _) if !main.is_line() => Err(Flaw::at(Cause::Filled, [in_ink(grid.size() / 2)])),
        _ if !has_infield => {
            let end = furthest(&grid, main.first() - origin);
            Err(Flaw::at(Cause::Open, [end, furthest(&grid, end)].map(in_ink)))
        }
        (2, None) => {
            let (width, area) = mean_width(&grid);
            Ok(Road { grid, origin, width, area })
        }
        (2, Some(rival)) => Err(Flaw::at(Cause::TwoRoads, [in_ink(rival.first() - origin)])),
        _ => Err(Flaw::at(Cause::Forks, [in_ink(junction(&grid, &lands))])),
    }
}

/// Inverts the ink if it shows a light road on a dark background.
pub fn right_way_round(mut ink: Grid) -> Grid {
    let is_mostly_ink = || 2 * ink.cells.iter().filter(|is_ink| **is_ink).count() > ink.cells.len();
    if has_inked_edge(&ink) && is_mostly_ink() {
        let negative = Grid::from_fn(ink.size(), |at| !ink.is_road(at));
        if regions(&negative, true).is_ok_and(|lands| widest(&lands).is_some_and(Region::is_line)) {
            ink = negative;
        }
    }
    ink
}

/// Erases a rectangular frame round the drawing, which some programs and people add. The frame is kept unless there
/// is another line with more than a third as much ink.
pub fn without_frame(mut ink: Grid) -> Grid {
    let marks = regions(&ink, true).unwrap_or_default();
    if let Some(frame) = widest(&marks).filter(|mark| mark.is_box())
        && marks.iter().any(|mark| !std::ptr::eq(mark, frame) && mark.is_line() && 3 * mark.area > frame.area)
    {
        frame.cells().for_each(|at| ink.set(at, false));
    }
    ink
}

/// The area, in cells, of the largest bounding box of any line.
pub fn extent(ink: &Grid) -> i32 {
    let marks = regions(ink, true).unwrap_or_default();
    marks.iter().filter(|mark| mark.is_line()).map(|mark| mark.size().element_product()).max().unwrap_or(0)
}

fn has_inked_edge(ink: &Grid) -> bool {
    let IVec2 { x: width, y: height } = ink.size();
    let across = (0..width).flat_map(|x| [IVec2::new(x, 0), IVec2::new(x, height - 1)]);
    let down = (0..height).flat_map(|y| [IVec2::new(0, y), IVec2::new(width - 1, y)]);
    across.chain(down).filter(|at| ink.is_road(*at)).count() as i32 * 2 > 3 * (width + height)
}

fn widest(regions: &[Region]) -> Option<&Region> {
    regions.iter().max_by_key(|region| region.size().element_product())
}

/// Returns the road's mean width and its area. The width is twice the area over the perimeter, and the perimeter is
/// estimated from how often lines in four directions cross the road's edge.
fn mean_width(grid: &Grid) -> (f32, f32) {
    let (cells, row) = (&grid.cells, grid.size().x as usize);
    let crossings = |step: usize| cells.iter().zip(&cells[step..]).filter(|(a, b)| a != b).count() as f32;
    let perimeter =
        FRAC_PI_8 * (crossings(1) + crossings(row) + (crossings(row - 1) + crossings(row + 1)) / SQRT_2);
    let area = cells.iter().filter(|is_road| **is_road).count() as f32;
    (2.0 * area / perimeter, area)
}

/// The road cell that is furthest from `from` along the road, found by breadth-first search.
fn furthest(grid: &Grid, from: IVec2) -> IVec2 {
    let (mut unseen, mut waiting, mut last) = (grid.clone(), VecDeque::from([from]), from);
    while let Some(at) = waiting.pop_front() {
        last = at;
        for next in AROUND.map(|step| at + step) {
            if unseen.is_road(next) {
                unseen.set(next, false);
                waiting.push_back(next);
            }
        }
    }
    last
}

/// Locates a fork, as the point where three regions of land first meet when they all grow over the road.
fn junction(grid: &Grid, lands: &[Region]) -> IVec2 {
    let mut owners: Grid<u16> = Grid::filled(grid.size(), 0);
    for (land, owner) in lands.iter().zip(1..=u16::MAX) {
        land.cells().for_each(|at| owners.set(at, owner));
    }
    let mut waiting: VecDeque<IVec2> = warpback_games::race::course::verge(grid).into();
    while let Some(at) = waiting.pop_front() {
        let around = |reach: i32| AROUND.map(|step| owners.get(at + step * reach).unwrap_or(0));
        let mut near: Vec<u16> =
            [around(1), around(2)].concat().into_iter().filter(|owner| *owner > 0).collect();
        near.sort_unstable();
        near.dedup();
        if near.len() > 2 {
            return at;
        }
        for next in AROUND[..4].iter().map(|step| at + step) {
            if let (Some(0), Some(owner)) = (owners.get(next), owners.get(at)) {
                owners.set(next, owner);
                waiting.push_back(next);
            }
        }
    }
    let smallest = lands.iter().min_by_key(|land| land.area);
    smallest.map_or(IVec2::ZERO, |land| Vec2::midpoint(land.least.as_vec2(), land.most.as_vec2()).as_ivec2())
}
