//! Tells the road from its *trim*: the edge lines, outlines, kerbs and centre lines that run along it. Trim closes into
//! loops too, and that of a road which crosses itself is a perfectly good loop.

use super::band::{Band, MOSTLY};
use crate::pixels::{Colour, Picture, are_alike, chroma};
use warpback_core::math::Vec2;

/// A band that is wider than this share of its own size is not trim. A wall in a small grid of text is a whole
/// cell wide, and may be twice this share.
const WIDEST_TRIM: f32 = 0.035;
/// A band that is thinner than this share of its own size is a mere line.
const WIDEST_LINE: f32 = 0.012;

pub fn is_colourful(colour: Colour) -> bool {
    chroma(colour) > 40
}

pub fn is_asphalt(colour: Colour) -> bool {
    chroma(colour) <= 28 && colour[1] < 190
}

pub fn is_grass([red, green, blue, _]: Colour) -> bool {
    green > red.saturating_add(12) && green > blue.saturating_add(20)
}

pub fn is_line(band: &Band) -> bool {
    band.width < WIDEST_LINE * band.extent()
}

/// Whether most of `band` lies on `road` or close beside it.
pub fn runs_along(band: &Band, road: &Band) -> bool {
    band.share_near(road, band.width / 2.0 + 0.45 * road.width) >= 0.7
}

/// Whether `band` is a thin line along `road`.
pub fn is_trim_of(band: &Band, road: &Band, picture: &Picture) -> bool {
    // One line seems a few pixels wider in one mask than in another.
    let is_wider = road.width > (1.8 * band.width).max(band.width + 4.0);
    let is_wall = band.is_one_cell && road.width > 2.2 * band.width;
    let widest = WIDEST_TRIM * band.extent() * if is_wall { 2.0 } else { 1.0 };
    // The land inside a frame may be even, but the road that it surrounds has no square corners.
    let is_framed = road.is_box && !band.is_box && band.extent() < road.extent() - road.width;
    if band.width > widest || !is_wider || is_framed || !runs_along(band, road) {
        return false;
    }
    // A thin road also has wide bands along it: its verges, its infield, and the land between it and a frame. Those are
    // less even than a road is, and are the same colour as what is on the thin road's other side.
    let is_between_land = are_alike(colour_beyond(band, road, picture), road.colour);
    let may_be_land =
        is_grass(road.colour) || is_between_land && is_colourful(road.colour) && is_asphalt(band.colour);
    if may_be_land && (road.width < 5.0 * band.width || !is_line(band) && band.share_near(road, 0.0) < 0.5) {
        return false;
    } else if !road.is_closed() {
        // A loop runs along both sides of its infield, but a border runs along only one side of the road.
        let is_infield = band.length > 1.6 * road.length && (is_between_land || may_be_land);
        return !is_infield && !road.is_box && road.evenness >= 0.9 && road.length >= 10.0 * road.width;
    }
    let least_evenness = match (may_be_land || road.is_box, is_line(band)) {
        (true, _) => 0.95,
        (false, false) if is_between_land => 0.95,
        (false, true) => 0.55,
        (false, false) => 0.8,
    };
    road.evenness >= least_evenness
}

/// Whether `band` is one lane of `road`.
pub fn is_lane_of(band: &Band, road: &Band) -> bool {
    road.is_merged
        && road.width > (1.6 * band.width).max(band.width + 4.0)
        && are_alike(band.colour, road.colour)
        && band.share_near(road, 0.0) >= MOSTLY
}

/// The colour just beyond `band`, on its side that faces away from `road`.
fn colour_beyond(band: &Band, road: &Band, picture: &Picture) -> Colour {
    let beyond = |at: Vec2| {
        let away = (at - road.nearest(at)).normalize_or_zero();
        picture.get((at + away * (band.width + 3.0)).as_ivec2())
    };
    crate::pixels::median(band.probes().filter_map(beyond).collect())
}
