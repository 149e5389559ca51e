//! Joins the ends of pieces across whatever is drawn over the road, such as a start line, a checkpoint or a car.

use super::{
    graph::{Graph, Node},
    piece::Piece,
};
use crate::pixels::{Picture, are_alike};
use warpback_core::math::Vec2;
use warpback_games::race::course::Grid;

/// The longest mark that is bridged, in widths of road.
const LONGEST_MARK: f32 = 2.5;
/// A mark in the colour of the land may be this many widths long. Any more is a gap in the road.
const LONGEST_BLANK: f32 = 0.7;
/// The cosine of the greatest angle between a bridge and the road that leads to it.
const STRAIGHT_ENOUGH: f32 = 0.7;
const ROUND_A_CORNER: f32 = 0.2;
/// Only so many ends are tried, as each is paired with every other. Those of the largest pieces come first.
const MAX_ENDS: usize = 600;
const MAX_SPANS: usize = 4000;

/// Adds the bridges to the graph, shortest first. Ends that are within `mending` pixels are joined whatever lies
/// between them.
pub fn add(graph: &mut Graph, pieces: &[Piece], picture: &Picture, mending: f32) {
    let mut owners = Grid::filled(picture.size(), u8::MAX);
    for (piece, number) in pieces.iter().zip(0..u8::MAX) {
        piece.region.cells().for_each(|at| owners.set(at, number));
    }
    let mut ends = graph.ends();
    ends.truncate(MAX_ENDS);
    let mut spans = Vec::new();
    for (index, &a) in ends.iter().enumerate() {
        for &b in &ends[index + 1..] {
            let (from, to) = (graph.nodes[a], graph.nodes[b]);
            let (length, width) = (from.at.distance(to.at), from.radius + to.radius);
            let is_even = from.radius.max(to.radius) <= 1.6 * from.radius.min(to.radius) + 0.5;
            if is_even && length <= ((LONGEST_MARK + 2.0) * width + 2.0).max(mending) {
                spans.push((length, a, b));
            }
        }
    }
    spans.sort_by(|a, b| a.0.total_cmp(&b.0));
    spans.truncate(MAX_SPANS);
    for &(length, a, b) in &spans {
        let is_road =
            || length <= mending || is_marked_road([a, b].map(|end| graph.nodes[end]), &owners, picture);
        if face_each_other(graph, a, b, STRAIGHT_ENOUGH) && is_road() {
            bridge(graph, a, b);
        }
    }
    // A mark on a sharp corner leaves two ends at an angle. So does a crossing, but there each end has several others
    // about as near.
    spans.retain(|(_, a, b)| graph.is_end(*a) && graph.is_end(*b));
    for &(length, a, b) in &spans {
        let as_short = spans.iter().take_while(|span| span.0 < 1.4 * length);
        let is_alone =
            as_short.filter(|span| [a, b].contains(&span.1) || [a, b].contains(&span.2)).count() == 1;
        if is_alone
            && face_each_other(graph, a, b, ROUND_A_CORNER)
            && is_marked_road([a, b].map(|end| graph.nodes[end]), &owners, picture)
        {
            bridge(graph, a, b);
        }
    }
}

fn face_each_other(graph: &Graph, a: usize, b: usize, least_cosine: f32) -> bool {
    leads_to(graph, a, b, least_cosine) && leads_to(graph, b, a, least_cosine)
}

/// Whether `from` is still an end, and the road that comes to it heads for `to`.
fn leads_to(graph: &Graph, from: usize, to: usize, least_cosine: f32) -> bool {
    if !graph.is_end(from) {
        return false;
    }
    let end = graph.nodes[from];
    let behind = graph.walk(from).take_while(|(_, walked)| *walked <= 1.8 * end.radius + 5.0).last();
    let Some((behind, _)) = behind.filter(|(behind, _)| *behind != to) else { return false };
    let heading = end.at - graph.nodes[behind].at;
    // A piece that is about as long as it is wide has no heading of its own.
    let has_heading = heading.length() > end.radius;
    !has_heading || heading.normalize().dot((graph.nodes[to].at - end.at).normalize_or_zero()) >= least_cosine
}

/// Whether what lies between two ends is a mark on the road, and not a gap in it.
fn is_marked_road([from, to]: [Node; 2], owners: &Grid<u8>, picture: &Picture) -> bool {
    let (length, width) = (from.at.distance(to.at), from.radius + to.radius);
    let across = (to.at - from.at).normalize_or_zero().perp() * width;
    let colour = |at: Vec2| picture.get(at.floor().as_ivec2());
    let is_road = |at: &Vec2| {
        owners.get(at.floor().as_ivec2()).is_some_and(|owner| [from.piece, to.piece].contains(&owner.into()))
    };
    let is_blank = |at: &Vec2| {
        let mut land = [1.5, -1.5].into_iter().filter_map(|side| colour(at + across * side));
        land.any(|land| colour(*at).is_some_and(|own| are_alike(own, land)))
    };
    // Three lines are followed from end to end, so that the squares of a chequered line count as half blank.
    let lines = [-0.25, 0.0, 0.25].into_iter().flat_map(|side| {
        (0..length as u32).map(move |step| from.at.lerp(to.at, step as f32 / length) + across * side)
    });
    let missing: Vec<Vec2> = lines.filter(|at| !is_road(at)).collect();
    let blank = missing.iter().filter(|at| is_blank(at)).count();
    missing.len() as f32 / 3.0 <= LONGEST_MARK * width + 2.0
        && blank as f32 / 3.0 <= LONGEST_BLANK * width + 2.0
}

/// Links two ends through a row of new nodes, so that nodes stay about a cell apart everywhere.
fn bridge(graph: &mut Graph, a: usize, b: usize) {
    let (from, to) = (graph.nodes[a], graph.nodes[b]);
    let steps = from.at.distance(to.at) as u32;
    let mut last = a;
    for share in (1..steps).map(|step| step as f32 / steps as f32) {
        let radius = from.radius + (to.radius - from.radius) * share;
        let next =
            graph.add(Node { at: from.at.lerp(to.at, share), radius, piece: from.piece, is_bridge: true });
        graph.link(last, next);
        last = next;
    }
    graph.link(last, b);
}
