//! Decides which of a picture's bands is the road.

use super::{
    band::{Band, EVEN, MOSTLY, Shape},
    crossing,
    trim::{self, is_lane_of, is_trim_of},
};
use crate::{
    pixels::{Picture, are_alike},
    refusal::{Cause, Flaw},
};
use warpback_core::math::{Vec2, Vec3, pow};

/// A band whose weight is at least this share of the best one's is a plausible road too.
const PLAUSIBLE: f32 = 0.55;
const MAX_CHOICES: usize = 4;

/// How much a band looks like a road. Only the ratio of two weights means anything.
pub fn weight(band: &Band) -> f32 {
    let width = band.width.min(0.06 * band.extent());
    let slenderness = (band.length / band.width / 12.0).min(1.0);
    let colour = match band.colour {
        colour if trim::is_asphalt(colour) => 1.5,
        colour if trim::is_grass(colour) => 0.4,
        colour if trim::is_colourful(colour) => 0.8,
        _ => 1.0,
    };
    // Merging lanes also cuts across tight hairpins, so a band that needed no merging is preferred.
    let trust = if band.is_merged { 0.75 } else { 1.0 };
    width * band.extent() * pow(band.evenness, 5.0) * slenderness * colour * trust
}

/// Returns the centre line of the road, or what is wrong with it. `tap` settles which of several plausible roads is
/// meant. Returns `None` if no band looks like a road.
pub fn choose<'a>(
    bands: &'a [Band],
    picture: &Picture,
    tap: Option<Vec2>,
) -> Option<Result<&'a [Vec3], Flaw>> {
    let mut roads = candidates(bands, picture);
    // A long infield is an open band too, so one counts only if there is no loop at all.
    let has_loop = roads.iter().any(|band| band.is_loop());
    roads.retain(|band| band.is_closed() || !has_loop && band.evenness >= EVEN);
    let distinct = distinct(roads);
    let weights: Vec<f32> = distinct.iter().map(|band| weight(band) * flank_bonus(band, &distinct)).collect();
    let mut ranked: Vec<(&Band, f32)> = distinct.into_iter().zip(weights).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let (best, best_weight) = *ranked.first()?;
    ranked.retain(|(band, weight)| *weight >= PLAUSIBLE * best_weight || is_drawn_alike(band, best));
    let plausible: Vec<&Band> = ranked.into_iter().take(MAX_CHOICES).map(|(band, _)| band).collect();

    let tapped = tap.and_then(|at| plausible.iter().min_by(|a, b| a.distance(at).total_cmp(&b.distance(at))));
    // A flawed band that may be the road is never passed over in silence, as the others may be its kerbs.
    let chosen = match tapped
        .or(plausible.iter().filter(|band| !band.is_loop()).min_by_key(|band| !band.is_closed()))
    {
        Some(band) => band,
        None if plausible.len() > 1 => {
            return Some(Err(Flaw::at(Cause::Ambiguous, points_apart(&plausible))));
        }
        None => plausible[0],
    };
    Some(match &chosen.shape {
        Shape::Loop(line) => {
            let flaw = broken_border(chosen, bands)
                .or_else(|| crossing::shown_by_another(chosen, line, bands, picture));
            flaw.map_or(Ok(line), Err)
        }
        Shape::Flawed(flaw) | Shape::Open(flaw) => Err(flaw.clone()),
    })
}

/// Whether the bands show that `as_ink` is not the road. It takes clear evidence, because a course's id is at stake.
pub fn overrules(bands: &[Band], as_ink: &Band, picture: &Picture) -> bool {
    if bands.iter().any(|road| is_trim_of(as_ink, road, picture) || is_lane_of(as_ink, road)) {
        return true;
    }
    let is_clear_road = |band: &&Band| band.is_closed() && band.evenness >= EVEN && !band.is_box;
    let roads: Vec<&Band> = candidates(bands, picture).into_iter().filter(is_clear_road).collect();
    let is_confirmed = roads
        .iter()
        .any(|road| road.is_loop() && as_ink.width < 2.5 * road.width && are_one_road(road, as_ink));
    !is_confirmed
        && roads.iter().any(|road| !is_trim_of(road, as_ink, picture) && is_mistaken_for(as_ink, road))
}

/// Whether what was read as ink is something else in a drawing that has this road.
fn is_mistaken_for(as_ink: &Band, road: &Band) -> bool {
    let is_outweighed = weight(as_ink) < weight(road);
    let is_on_road = as_ink.share_near(road, 0.0) >= MOSTLY;
    let is_frame = as_ink.is_box && (as_ink.width < road.width || as_ink.evenness < EVEN);
    let is_like_road = are_alike(as_ink.colour, road.colour) && as_ink.share_near(road, 0.0) >= 0.5;
    let is_land = is_outweighed && as_ink.evenness < road.evenness && !is_like_road;
    let is_ornament = is_outweighed && 3.0 * as_ink.spread() < road.spread();
    // A start line that cuts one lobe of a figure of eight leaves the other as a loop with two lay-bys.
    let is_one_lobe = !road.is_loop() && is_on_road && road.share_near(as_ink, road.width) < MOSTLY;
    (is_frame || is_land) && fills(road, as_ink) || is_ornament || is_one_lobe
}

/// Whether a band is large enough to be the drawing inside `frame`, and not a pond or a letter inside a road.
fn fills(band: &Band, frame: &Band) -> bool {
    6.0 * band.spread() > frame.spread()
}

/// The bands that are not trim, a lane, a frame, or something small such as a letter or a pond.
fn candidates<'a>(bands: &'a [Band], picture: &Picture) -> Vec<&'a Band> {
    let is_part =
        |band: &Band| bands.iter().any(|road| is_trim_of(band, road, picture) || is_lane_of(band, road));
    let mut roads: Vec<&Band> = bands.iter().filter(|band| !is_part(band)).collect();
    let spreads = roads.iter().filter(|band| band.evenness >= EVEN && !band.is_box).map(|band| band.spread());
    let largest = spreads.fold(0.0, f32::max);
    roads.retain(|band| 4.0 * band.spread() >= largest);
    let is_framed = |frame: &Band| {
        let is_drawing = |band: &&Band| !band.is_box && band.evenness >= EVEN && fills(band, frame);
        frame.is_box
            && roads
                .iter()
                .copied()
                .filter(is_drawing)
                .any(|band| band.is_closed() || band.width > frame.width)
    };
    roads.iter().copied().filter(|band| !is_framed(band)).collect()
}

/// Whether a band is another loop in the same pen as `road`, and at least half its size.
fn is_drawn_alike(band: &Band, road: &Band) -> bool {
    band.is_loop()
        && band.evenness >= EVEN
        && are_alike(band.colour, road.colour)
        && (0.7..1.4).contains(&(band.width / road.width))
        && 2.0 * band.extent() >= road.extent()
        && !trim::runs_along(band, road)
}

/// Whether two bands are the same road, as two masks show it.
fn are_one_road(a: &Band, b: &Band) -> bool {
    a.share_near(b, 0.0).min(b.share_near(a, 0.0)) >= MOSTLY
}

/// Keeps the best band of each road. One that is a loop is better than one that a speck or a mark has spoilt.
fn distinct(mut bands: Vec<&Band>) -> Vec<&Band> {
    let rank = |band: &Band| match band.shape {
        Shape::Loop(_) => 4.0 * weight(band),
        Shape::Flawed(_) => 2.0 * weight(band),
        Shape::Open(_) => weight(band),
    };
    bands.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
    let mut kept: Vec<&Band> = Vec::new();
    for band in bands {
        let is_repeat = |better: &&Band| {
            // A looser mask may show the same road with something else stuck to it.
            let has_clutter = weight(band) < weight(better)
                && band.evenness < better.evenness
                && better.share_near(band, 0.0) >= 0.95;
            has_clutter || band.share_near(better, 0.0) >= if band.is_loop() { 0.7 } else { MOSTLY }
        };
        if !kept.iter().any(is_repeat) {
            kept.push(band);
        }
    }
    kept
}

/// A band with two others of one colour along it is a road between its kerbs or its verges.
fn flank_bonus(band: &Band, bands: &[&Band]) -> f32 {
    let touches = |other: &&Band| {
        !are_alike(band.colour, other.colour) && other.share_near(band, 0.75 * other.width + 2.0) >= 0.7
    };
    let flanks: Vec<&Band> = bands.iter().copied().filter(touches).collect();
    let is_paired =
        |flank: &&Band| flanks.iter().filter(|other| are_alike(flank.colour, other.colour)).count() > 1;
    if !trim::is_grass(band.colour) && flanks.iter().any(is_paired) { 3.0 } else { 1.0 }
}

/// If a loop is a mere line, and has another such line beside it, the two are borders between which no road was
/// found. The other may have a gap in it.
fn broken_border(line: &Band, bands: &[Band]) -> Option<Flaw> {
    let is_twin = |other: &&Band| {
        trim::is_line(other)
            && are_alike(line.colour, other.colour)
            && 2.0 * other.length > line.length
            && other.share_near(line, line.width) < 0.5
            && other.share_near(line, line.extent() / 6.0) > 0.8
    };
    let twin = bands.iter().filter(|_| trim::is_line(line)).find(is_twin)?;
    Some(match &twin.shape {
        Shape::Open(flaw) | Shape::Flawed(flaw) => flaw.clone(),
        Shape::Loop(_) => Flaw::at(Cause::TwoRoads, twin.probes().take(1)),
    })
}

/// A point on each band, as far as can be from those before it, so that rings round them do not overlap.
fn points_apart(bands: &[&Band]) -> Vec<Vec2> {
    let mut points: Vec<Vec2> = Vec::new();
    for band in bands {
        let clearance = |at: &Vec2| points.iter().map(|other| other.distance(*at)).fold(f32::MAX, f32::min);
        points.extend(band.probes().max_by(|a, b| clearance(a).total_cmp(&clearance(b))));
    }
    points
}
