//! A band: a connected skeleton with its widths, and the measures by which it is judged.

use super::{
    crossing,
    graph::{Graph, Node},
    piece::Piece,
};
use crate::{
    line::path,
    pixels::{self, Colour, Picture},
    refusal::{Cause, Flaw},
};
use warpback_core::math::{Vec2, Vec3};

/// A band with at least this evenness was surely drawn as a band.
pub const EVEN: f32 = 0.75;
/// One band lies on another if at least this share of it does.
pub const MOSTLY: f32 = 0.85;
/// A branch of more than this many widths is a dead end. A shorter one is left out of the road.
const LONGEST_LAY_BY: f32 = 4.0;
/// A band is compared with others at about this many of its points.
const PROBES: usize = 60;
/// It keeps at most about this many points to be compared against.
const MAX_POINTS: usize = 1500;

pub enum Shape {
    /// One loop, with the points of its centre line in order.
    Loop(Vec<Vec3>),
    /// It goes round some land, but is not one loop.
    Flawed(Flaw),
    Open(Flaw),
}

pub struct Band {
    pub shape: Shape,
    /// Points along the middle of the band, in no order. Each has the band's width there as its z.
    pub points: Vec<Vec3>,
    /// The median width.
    pub width: f32,
    pub length: f32,
    /// The share of its length at which it has about its median width.
    pub evenness: f32,
    pub colour: Colour,
    /// Whether its outline is a rectangle, as that of a frame, or of the land inside a frame, is.
    pub is_box: bool,
    /// Whether it was found only by filling the gaps between lanes.
    pub is_merged: bool,
    /// Whether it is only one cell wide in the file, before that was scaled up.
    pub is_one_cell: bool,
}

impl Band {
    /// Makes a band of one component of a graph, and uses that component up.
    pub fn of_component(graph: &mut Graph, component: &[usize], pieces: &[Piece], picture: &Picture) -> Self {
        let point = |node: &usize| graph.nodes[*node].at.extend(2.0 * graph.nodes[*node].radius);
        let points: Vec<Vec3> = component.iter().map(point).collect();
        let region = &pieces[graph.nodes[component[0]].piece].region;
        let is_box = region.size().max_element() as f32 > path::extent(&points) && region.is_box();
        let shape = shape(graph, component, path::median_width(&points));
        // Diagonal steps make a skeleton about a tenth longer than it has cells.
        Self::new(shape, &points, 1.1 * points.len() as f32, is_box, picture)
    }

    /// `points` are spaced evenly along the band.
    pub fn new(shape: Shape, points: &[Vec3], length: f32, is_box: bool, picture: &Picture) -> Self {
        let points: Vec<Vec3> = points.iter().step_by(points.len().div_ceil(MAX_POINTS)).copied().collect();
        let width = path::median_width(&points);
        let usual = 0.72 * width - 1.0..=1.35 * width + 1.0;
        let evenness =
            points.iter().filter(|point| usual.contains(&point.z)).count() as f32 / points.len() as f32;
        // Colours are taken all across the band, as there may be a line along its middle.
        let colour_near = |(number, point): (usize, &Vec3)| {
            let offset = Vec2::from_angle(number as f32) * 0.35 * point.z;
            picture.get((point.truncate() + offset).as_ivec2())
        };
        let colour = pixels::median(points.iter().enumerate().filter_map(colour_near).collect());
        Self { shape, points, width, length, evenness, colour, is_box, is_merged: false, is_one_cell: false }
    }

    pub fn is_loop(&self) -> bool {
        matches!(self.shape, Shape::Loop(_))
    }

    /// Whether the band goes round any land.
    pub fn is_closed(&self) -> bool {
        !matches!(self.shape, Shape::Open(_))
    }

    /// The longer side of the bounding box.
    pub fn extent(&self) -> f32 {
        path::extent(&self.points) + self.width
    }

    /// The area of the bounding box.
    pub fn spread(&self) -> f32 {
        let [least, most] = path::bounds(&self.points);
        (most - least + self.width).element_product()
    }

    /// A few of the points, spread over the whole band.
    pub fn probes(&self) -> impl Iterator<Item = Vec2> + Clone {
        self.points.iter().step_by(self.points.len().div_ceil(PROBES)).map(|point| point.truncate())
    }

    /// How far a point is outside the band, leaving out any bulges. It is negative inside.
    pub fn distance(&self, at: Vec2) -> f32 {
        let from_edge = |point: &Vec3| point.truncate().distance(at) - point.z.min(1.2 * self.width) / 2.0;
        self.points.iter().map(from_edge).fold(f32::MAX, f32::min)
    }

    /// The point of the band's middle that is nearest to `at`.
    pub fn nearest(&self, at: Vec2) -> Vec2 {
        let points = self.points.iter().map(|point| point.truncate());
        points.min_by(|a, b| a.distance_squared(at).total_cmp(&b.distance_squared(at))).unwrap_or(at)
    }

    /// The share of this band's middle that is on `other`, or no further than `margin` from it.
    pub fn share_near(&self, other: &Self, margin: f32) -> f32 {
        let slack = 1.0 + other.length / other.points.len() as f32 / 2.0;
        let near = self.probes().filter(|at| other.distance(*at) <= margin + slack).count();
        near as f32 / self.probes().count() as f32
    }
}

fn shape(graph: &mut Graph, component: &[usize], width: f32) -> Shape {
    let ends: Vec<Vec2> = component
        .iter()
        .filter(|node| graph.links(**node).len() <= 1)
        .map(|node| graph.nodes[*node].at)
        .collect();
    let longest_branch = graph.keep_cycles(component);
    let with_links = |least: usize| component.iter().copied().find(|node| graph.links(*node).len() >= least);
    let Some(start) = with_links(2) else {
        return Shape::Open(Flaw::at(Cause::Open, ends.into_iter().take(2)));
    };
    if let Some(junction) = with_links(3) {
        return Shape::Flawed(Flaw::at(Cause::Forks, [graph.nodes[junction].at]));
    }
    let nodes: Vec<Node> = graph.walk(start).map(|(node, _)| graph.nodes[node]).collect();
    let cells: Vec<Vec3> = nodes.iter().map(|node| node.at.extend(2.0 * node.radius)).collect();
    // The first smoothing takes out the steps between cells, and the second the dents that marks have left.
    let line = path::smooth(path::resample_loop(&path::smooth(cells, 4), (width / 5.0).max(2.0)), 3);
    if let Some(at) = path::crossing(&line, 10).or_else(|| crossing::between_bridges(&nodes, width)) {
        return Shape::Flawed(Flaw::at(Cause::Forks, [at]));
    }
    match longest_branch
        .filter(|(_, length)| *length > (LONGEST_LAY_BY * width).max(path::extent(&line) / 10.0))
    {
        Some((end, _)) => Shape::Flawed(Flaw::at(Cause::DeadEnd, [graph.nodes[end].at])),
        None => Shape::Loop(line),
    }
}
