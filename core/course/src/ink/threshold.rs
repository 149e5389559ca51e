//! Thresholds a picture into ink: the pixels that may be road.

use crate::pixels::{Colour, Picture, on_white};
use warpback_core::math::{IVec2, Vec2};
use warpback_games::race::course::Grid;

/// The least difference between the darkest and the lightest pixels, out of 255. Anything less is noise.
const LEAST_CONTRAST: usize = 40;

/// The ways to read a picture as ink, likeliest first: what is black, what is any colour but white, what is opaque,
/// and what is darker than the paper round it.
pub fn inks(picture: &Picture) -> impl Iterator<Item = Grid> {
    let lightnesses: [fn(Colour) -> u8; 3] = [
        |[red, green, blue, alpha]| on_white([red.max(green).max(blue), 0, 0, alpha])[0],
        |[red, green, blue, alpha]| on_white([red.min(green).min(blue), 0, 0, alpha])[0],
        |[.., alpha]| 255 - alpha,
    ];
    let mut tried: Vec<Vec<u8>> = Vec::new();
    lightnesses
        .into_iter()
        .filter_map(move |lightness| {
            let values: Vec<u8> = picture.cells.iter().copied().map(lightness).collect();
            let middle = middle(&values).filter(|_| !tried.contains(&values))?;
            let mut ink = Grid::filled(picture.size(), false);
            ink.cells = values.iter().map(|value| *value <= middle).collect();
            tried.push(values);
            Some(ink)
        })
        .chain(
            std::iter::once_with(move || against_paper(picture, lightnesses[1]))
                .filter(|ink| ink.cells.contains(&true)),
        )
}

/// Adaptive thresholding, for a photograph with a shadow on it or a faint line beside black words.
///
/// The paper's lightness is that of the lightest pixel in each patch. It is never taken to be black, because a filled
/// shape would then be read as its outline.
fn against_paper(picture: &Picture, lightness: fn(Colour) -> u8) -> Grid {
    let size = picture.size();
    let value = |at: IVec2| f32::from(lightness(picture.get(at).unwrap_or_default()));
    let patch = (size.max_element() / 14).max(8);
    let mut paper = Grid::filled((size - 1) / patch + 1, 55.0_f32);
    Grid::filled(size, ())
        .places()
        .for_each(|at| paper.set(at / patch, paper.get(at / patch).unwrap_or(0.0).max(value(at))));
    Grid::from_fn(size, |at| {
        let point = (at.as_vec2() / patch as f32 - 0.5).clamp(Vec2::ZERO, (paper.size() - 1).as_vec2());
        value(at) < 0.75 * paper.blend(point)
    })
}

/// The threshold halfway between the darkest and the lightest values, ignoring a few outliers. It is `None` if there
/// is too little contrast.
fn middle(values: &[u8]) -> Option<u8> {
    let mut counts = [0; 256];
    values.iter().for_each(|value| counts[usize::from(*value)] += 1);
    let strays = values.len() / 5000;
    let past_strays = |order: &mut dyn Iterator<Item = usize>| {
        order
            .scan(0, |seen, value| {
                Some((value, std::mem::replace(seen, *seen + counts[value]) + counts[value]))
            })
            .find_map(|(value, seen)| (seen > strays).then_some(value))
    };
    let (darkest, lightest) = (past_strays(&mut (0..256))?, past_strays(&mut (0..256).rev())?);
    (lightest >= darkest + LEAST_CONTRAST).then_some(((darkest + lightest) / 2) as u8)
}
