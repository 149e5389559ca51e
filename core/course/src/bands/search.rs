//! Finds the bands of each mask, and those that appear once lanes are merged or broken borders are mended.

use super::{
    band::{Band, EVEN},
    bridges, choice, depth, masks,
    piece::{self, Piece},
    trim,
};
use crate::pixels::{self, Colour, Picture, are_alike};
use warpback_games::race::course::Grid;

/// A gap in a border is mended if it is no longer than this share of the picture's longer side.
const LONGEST_BORDER_GAP: f32 = 0.05;

/// Returns the bands of a picture.
pub fn bands(picture: &Picture) -> Vec<Band> {
    let colours = masks::main_colours(picture);
    let mut bands: Vec<Band> =
        masks::masks(picture, &colours).iter().flat_map(|mask| with_merged_lanes(mask, picture)).collect();
    let side = picture.size().max_element() as f32;
    let is_road = |band: &Band| band.is_closed() && band.evenness >= EVEN && band.extent() > side / 3.0;
    if bands.iter().any(|band| is_road(band) && band.is_loop() && !trim::is_line(band)) {
        return bands;
    }
    // No one colour closes into a road if it is mostly covered by its markings, if its borders have gaps, or if it is
    // drawn on squared paper.
    for drawn in colours.first().map_or(Vec::new(), |ground| masks::drawn_on(picture, *ground)) {
        let between = between_mended_borders(&drawn, picture);
        let more = [drawn].into_iter().chain(between).flat_map(|mask| with_merged_lanes(&mask, picture));
        bands.extend(more.filter(is_road));
    }
    bands
}

fn with_merged_lanes(mask: &Grid, picture: &Picture) -> Vec<Band> {
    let (pieces, mut bands) = find(mask, picture, 0.0);
    bands.extend(merge_lanes(&pieces, &bands, picture));
    bands
}

/// Mends the small gaps in a mask's lines, as a hand or a white start line leaves them, and returns all that is not on
/// those lines. Returns `None` unless they then close into more than one loop.
fn between_mended_borders(mask: &Grid, picture: &Picture) -> Option<Grid> {
    let (_, mut borders) = find(mask, picture, LONGEST_BORDER_GAP * mask.size().max_element() as f32);
    borders.retain(|border| border.is_closed() && trim::is_line(border));
    let mut between = Grid::filled(mask.size(), true);
    for border in &borders {
        let radius = (border.width / 2.0).max(border.length / border.points.len() as f32).max(1.5);
        border.points.iter().for_each(|point| between.paint(point.truncate(), radius, false));
    }
    (borders.len() > 1 || borders.iter().any(|border| !border.is_loop())).then_some(between)
}

/// Returns the pieces of a mask, and those of its bands that are long and even enough to matter. Gaps of up to
/// `mending` pixels are bridged, however thin the band is.
fn find(mask: &Grid, picture: &Picture, mending: f32) -> (Vec<Piece>, Vec<Band>) {
    let (pieces, mut graph) = piece::pieces(mask);
    graph.prune(|piece| pieces[piece].radius);
    bridges::add(&mut graph, &pieces, picture, mending);
    let mut components = graph.components();
    components.retain(|nodes| nodes.len() as i32 > picture.size().max_element() / 4);
    let bands = components.iter().map(|nodes| Band::of_component(&mut graph, nodes, &pieces, picture));
    let bands = bands.filter(|band| band.evenness >= 0.35 && band.length >= 4.0 * band.width).collect();
    (pieces, bands)
}

/// Fills the thin lines between pieces that are alike. That makes one road of two lanes with a line between them, or of
/// pieces that checkpoints have cut so short that they have no heading.
fn merge_lanes(pieces: &[Piece], bands: &[Band], picture: &Picture) -> Vec<Band> {
    let mut merged = Vec::new();
    for lane in likely_lanes(pieces, bands, picture) {
        let is_lane = |piece: &&Piece| {
            (0.45 * lane.radius..1.5 * lane.radius).contains(&piece.radius)
                && (lane.is_box || !piece.region.is_box() || is_stub(piece))
                && are_alike(colour_of(piece, picture), lane.colour)
        };
        let mut mask = Grid::filled(picture.size(), false);
        pieces
            .iter()
            .filter(is_lane)
            .flat_map(|piece| piece.region.cells())
            .for_each(|at| mask.set(at, true));
        // Two strips of grass or sand have a road between them more often than a line.
        let widest = if trim::is_colourful(lane.colour) { 0.35 } else { 0.65 };
        // The narrower closing leaves alone the land between stretches that run close.
        let reaches = [3.0, widest * lane.radius + 1.5];
        for reach in reaches.into_iter().skip(usize::from(reaches[1] < 5.0)) {
            merged.extend(find(&depth::closed(&mask, reach), picture, 0.0).1);
        }
    }
    // A loop with a lump in it has swallowed the land inside a curl.
    let has_lump = |band: &Band| band.is_loop() && band.points.iter().any(|point| point.z > 1.8 * band.width);
    merged.retain(|band| band.is_closed() && band.evenness >= EVEN && !has_lump(band));
    merged.iter_mut().for_each(|band| band.is_merged = true);
    merged
}

/// What the pieces that are merged have in common.
struct Lane {
    radius: f32,
    colour: Colour,
    is_box: bool,
}

/// A lane is like the likeliest band of the mask or, if no band closes, like most of its pieces.
fn likely_lanes(pieces: &[Piece], bands: &[Band], picture: &Picture) -> Vec<Lane> {
    let has_drawing = bands.iter().any(|band| !band.is_box && band.evenness >= EVEN);
    let likeliest = bands
        .iter()
        .filter(|band| !(band.is_box && has_drawing))
        .max_by(|a, b| choice::weight(a).total_cmp(&choice::weight(b)));
    if pieces.len() == 1 && likeliest.is_some_and(|band| band.is_loop() && band.evenness > 0.95) {
        return Vec::new();
    }
    let of_band =
        likeliest.map(|band| Lane { radius: band.width / 2.0, colour: band.colour, is_box: band.is_box });
    let area_like = |piece: &&Piece| -> u32 {
        let alike = pieces
            .iter()
            .filter(|other| is_stub(other) && (0.75..1.33).contains(&(other.radius / piece.radius)));
        alike.map(|other| other.region.area).sum()
    };
    let commonest = pieces.iter().max_by_key(area_like).filter(|_| !likeliest.is_some_and(Band::is_closed));
    let of_pieces = commonest.map(|piece| Lane {
        radius: piece.radius,
        colour: colour_of(piece, picture),
        is_box: false,
    });
    let radii = 2.0..picture.size().max_element() as f32 / 7.0;
    of_band.into_iter().chain(of_pieces).filter(|lane| radii.contains(&lane.radius)).collect()
}

/// Whether a piece is only a few times as long as it is wide.
fn is_stub(piece: &Piece) -> bool {
    (piece.region.size().max_element() as f32) < 10.0 * piece.radius
}

fn colour_of(piece: &Piece, picture: &Picture) -> Colour {
    let step = 1 + piece.region.area as usize / 50;
    pixels::median(piece.region.cells().step_by(step).filter_map(|at| picture.get(at)).collect())
}
