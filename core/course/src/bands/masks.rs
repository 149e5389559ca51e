//! Proposes sets of pixels in which to look for bands: those of each main colour, and those that are flat.

use crate::pixels::{Colour, Picture, difference};
use warpback_core::math::IVec2;
use warpback_games::race::course::{AROUND, Grid};

const MAX_COLOURS: usize = 8;
/// A colour's pixels are gathered twice. The lesser tolerance tells black from dark green, and the greater takes in
/// the grain of a texture.
const TOLERANCES: [u8; 2] = [14, 44];
/// Ink differs from the ground by more than these. The greater leaves out the lines of squared paper.
const CONTRASTS: [u8; 2] = [120, 44];
/// Neighbouring pixels that differ by more than this, besides their noise, have an edge between them.
const EDGE: u8 = 10;
/// A picture is smoothed, up to `MAX_SMOOTHINGS` times, until its noise is no more than this.
const QUIET: u8 = 4;
const MAX_SMOOTHINGS: u32 = 3;

/// Smooths a picture as much as its noise needs. A clean one is left alone.
pub fn denoised(mut picture: Picture) -> Picture {
    for _ in 0..MAX_SMOOTHINGS {
        match noise(&picture) {
            0..=QUIET => break,
            noise => picture = smoothed(&picture, noise.saturating_mul(2).saturating_add(EDGE)),
        }
    }
    picture
}

pub fn masks(picture: &Picture, colours: &[Colour]) -> Vec<Grid> {
    let noise = noise(picture);
    let mut masks = Vec::new();
    for colour in colours {
        let near = |tolerance: u8| {
            mask_of(picture, |pixel| difference(pixel, *colour) <= tolerance.saturating_add(noise))
        };
        masks.extend(without_repeat(TOLERANCES.map(near)));
    }
    masks.push(flat(picture, EDGE.saturating_add(noise.saturating_mul(2))));
    masks
}

/// The pixels that are far from the ground's colour, and those that are only clearly not of it.
pub fn drawn_on(picture: &Picture, ground: Colour) -> Vec<Grid> {
    let masks = CONTRASTS.map(|contrast| mask_of(picture, |pixel| difference(pixel, ground) > contrast));
    without_repeat(masks)
}

fn mask_of(picture: &Picture, is_inside: impl Fn(Colour) -> bool) -> Grid {
    let mut mask = Grid::filled(picture.size(), false);
    mask.cells = picture.cells.iter().copied().map(is_inside).collect();
    mask
}

/// Leaves out the larger of two masks if only soft edges make it larger, as it would give the same bands again.
fn without_repeat([smaller, larger]: [Grid; 2]) -> Vec<Grid> {
    if 10 * area(&larger) > 11 * area(&smaller) { vec![smaller, larger] } else { vec![smaller] }
}

fn area(mask: &Grid) -> usize {
    mask.cells.iter().filter(|is_inside| **is_inside).count()
}

/// The difference between neighbouring pixels that a fifth of them exceed. Edges are fewer than that.
fn noise(picture: &Picture) -> u8 {
    let mut differences: Vec<u8> =
        picture.cells.windows(2).step_by(7).map(|pair| difference(pair[0], pair[1])).collect();
    differences.sort_unstable();
    differences.get(differences.len() * 4 / 5).copied().unwrap_or(0)
}

/// Averages each pixel with those of its neighbours that are within `reach` of it, which keeps edges and thin lines
/// sharp. This is the sigma filter.
fn smoothed(picture: &Picture, reach: u8) -> Picture {
    Grid::from_fn(picture.size(), |at| {
        let own = picture.get(at).unwrap_or_default();
        let (mut sums, mut count) = (own.map(u16::from), 1);
        for step in AROUND {
            if let Some(other) = picture.get(at + step).filter(|other| difference(own, *other) <= reach) {
                sums = std::array::from_fn(|channel| sums[channel] + u16::from(other[channel]));
                count += 1;
            }
        }
        sums.map(|sum| ((sum + count / 2) / count) as u8)
    })
}

/// The commonest colours, which are the peaks of a coarse histogram.
pub fn main_colours(picture: &Picture) -> Vec<Colour> {
    let bin = |pixel: &Colour| pixel.iter().fold(0, |bin, channel| bin << 4 | usize::from(channel >> 4));
    let mut bins = vec![(0_u32, [0_u32; 4]); 1 << 16];
    for pixel in &picture.cells {
        let (count, sums) = &mut bins[bin(pixel)];
        *count += 1;
        sums.iter_mut().zip(pixel).for_each(|(sum, channel)| *sum += u32::from(*channel));
    }
    // A hairline round the whole picture has about this many pixels.
    bins.retain(|(count, _)| *count as i32 > picture.size().max_element());
    bins.sort_by_key(|(count, _)| std::cmp::Reverse(*count));
    let mut colours: Vec<Colour> = Vec::new();
    for (count, sums) in bins {
        let mean = sums.map(|sum| (sum / count) as u8);
        if colours.len() < MAX_COLOURS
            && colours.iter().all(|other| difference(*other, mean) > TOLERANCES[0] + 4)
        {
            colours.push(mean);
        }
    }
    colours
}

/// The pixels that are not on an edge. These show the band between two borders, and a road under uneven light.
fn flat(picture: &Picture, edge: u8) -> Grid {
    Grid::from_fn(picture.size(), |at| {
        let own = picture.get(at).unwrap_or_default();
        let is_alike =
            |step: &IVec2| picture.get(at + step).is_none_or(|other| difference(own, other) <= edge);
        AROUND[..4].iter().all(is_alike)
    })
}
