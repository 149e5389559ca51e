//! One connected part of a mask, and its skeleton. A road is one piece, or several if lines are drawn across it.

use super::{
    depth::{self, CELL, MARGIN},
    graph::{Graph, Node},
    thinning::thin,
};
use crate::regions::{Region, regions};
use warpback_core::math::IVec2;
use warpback_games::race::course::Grid;

/// The most pieces of one mask that are looked at. The largest are kept.
const MAX_PIECES: usize = 200;
/// Whatever is thinner than this share of a piece's usual width is not part of it, such as a label's leader line.
const THINNEST: f32 = 0.35;
/// A hole is judged as if no road were wider than this share of the picture. In a very wide road, the land inside a
/// whole lobe would otherwise pass for a mark.
const WIDEST_FOR_MARKS: f32 = 0.09;
const MAX_ROUNDS: u32 = 6;

pub struct Piece {
    pub region: Region,
    /// Half of the piece's usual width.
    pub radius: f32,
}

/// Finds the pieces of a mask, and returns them with one graph of all their skeletons.
pub fn pieces(mask: &Grid) -> (Vec<Piece>, Graph) {
    let size = mask.size();
    let mut regions = regions(mask, true).unwrap_or_default();
    // What runs along most of the picture's edge is the background.
    regions.retain(|region| {
        region.area >= 24 && region.cells_on_rim(IVec2::ZERO, size - 1) < size.element_sum()
    });
    regions.sort_by_key(|region| std::cmp::Reverse(region.area));
    regions.truncate(MAX_PIECES);
    // Nested rings each cover the whole picture, so their number is limited by the area that is worked through.
    let mut budget = 8 * size.element_product();
    regions.retain(|region| {
        budget -= region.size().element_product();
        budget >= 0
    });

    let (mut graph, widest) = (Graph::default(), WIDEST_FOR_MARKS * size.max_element() as f32);
    let pieces = regions
        .into_iter()
        .enumerate()
        .map(|(number, region)| trace(region, number, widest, &mut graph))
        .collect();
    (pieces, graph)
}

/// Adds a region's skeleton to the graph.
fn trace(region: Region, number: usize, widest: f32, graph: &mut Graph) -> Piece {
    let origin = region.least - MARGIN;
    let mut shape = Grid::filled(region.size() + 2 * MARGIN, false);
    region.cells().for_each(|at| shape.set(at - origin, true));
    let (depths, radius) = fill_holes(&mut shape, widest);

    let least = (THINNEST * radius * f32::from(CELL)) as u16;
    shape.cells = depths.cells.iter().map(|depth| *depth > least).collect();
    thin(&mut shape);
    graph.add_skeleton(&shape, |at| Node {
        at: (at + origin).as_vec2() + 0.5,
        radius: (f32::from(depths.get(at).unwrap_or(0)) / f32::from(CELL) - 0.3).max(0.5),
        piece: number,
        is_bridge: false,
    });
    Piece { region, radius }
}

/// Fills the holes that are marks on the road, such as dashes, arrows and specks, and leaves those that are land.
/// Returns the depths of the filled shape, and half of its usual width.
///
/// Which holes are small depends on the width, and holes make a road seem narrower, so this takes a few rounds.
fn fill_holes(shape: &mut Grid, widest: f32) -> (Grid<u16>, f32) {
    let mut holes = regions(shape, false).unwrap_or_default();
    let longest = shape.size().max_element() / 2;
    holes.retain(|hole| hole.least != IVec2::ZERO && hole.size().max_element() < longest);
    let (mut width, mut marks) = (3.0_f32, Vec::new());
    let mut depths = Grid::filled(IVec2::ONE, 0);
    for round in 0..MAX_ROUNDS {
        let is_mark = |hole: &mut Region| {
            let area = hole.area as f32;
            area < 0.7 * width * width || area < 0.4 * width * hole.size().as_vec2().length()
        };
        let found: Vec<_> = holes.extract_if(.., is_mark).collect();
        if found.is_empty() && round > 0 {
            break;
        }
        found.iter().flat_map(Region::cells).for_each(|at| shape.set(at, true));
        marks.extend(found);
        depths = depth::depths(shape);
        width = width.max(2.0 * usual_radius(&depths)).min(widest);
    }
    // A mark is never further from the land than the middle of the road is. A hole that was, was the land inside a
    // tight curl, or a wall between two stretches.
    let radius = usual_radius(&depths);
    let is_deep = |at: IVec2| f32::from(depths.get(at).unwrap_or(0)) > 1.45 * radius * f32::from(CELL);
    marks.retain(|hole| hole.size().max_element() as f32 > 0.3 * radius + 3.0 && hole.cells().all(is_deep));
    if !marks.is_empty() {
        marks.iter().flat_map(Region::cells).for_each(|at| shape.set(at, false));
        depths = depth::depths(shape);
    }
    let radius = usual_radius(&depths);
    (depths, radius)
}

/// Across a band the depth rises evenly from nothing to half the width, so its mean is a quarter of the width.
fn usual_radius(depths: &Grid<u16>) -> f32 {
    let sum: u64 = depths.cells.iter().map(|depth| u64::from(*depth)).sum();
    let count = depths.cells.iter().filter(|depth| **depth > 0).count();
    (2.0 * sum as f32 / count as f32 / f32::from(CELL) - 0.7).max(0.5)
}
