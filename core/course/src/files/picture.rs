//! Decodes a picture, and thresholds it into ink: the pixels that may be road.

use crate::{MAX_FILE_SIDE, refusal::Cause};
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, RgbaImage};
use std::io::Cursor;
use warpback_core::math::{IVec2, Vec2};
use warpback_games::race::course::Grid;

/// The least difference between the darkest and the lightest pixels, out of 255. Anything less is noise.
const LEAST_CONTRAST: usize = 40;

pub fn is_picture(file: &[u8]) -> bool {
    matches!(image::guess_format(file), Ok(ImageFormat::Png | ImageFormat::Jpeg))
}

/// Decodes a picture and applies its orientation, so that it is upright as its author saw it. The size is checked
/// before any pixel is decoded.
pub fn decode(file: &[u8]) -> Result<RgbaImage, Cause> {
    let unreadable = |error: ImageError| {
        Cause::BadPicture(error.to_string().split_whitespace().collect::<Vec<_>>().join(" "))
    };
    let reader = ImageReader::new(Cursor::new(file)).with_guessed_format().map_err(ImageError::from);
    let mut decoder = reader.and_then(ImageReader::into_decoder).map_err(unreadable)?;
    let (width, height) = decoder.dimensions();
    if width.max(height) > MAX_FILE_SIDE {
        return Err(Cause::TooManyCells);
    }
    let orientation = decoder.orientation().map_err(unreadable)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    picture.apply_orientation(orientation);
    Ok(picture.into_rgba8())
}

/// The ways to read a picture as ink, likeliest first: what is black, what is any colour but white, what is opaque,
/// and what is darker than the paper round it.
pub fn inks(picture: &RgbaImage) -> impl Iterator<Item = Grid> {
    fn on_white(value: u8, alpha: u8) -> u8 {
        255 - (u16::from(255 - value) * u16::from(alpha) / 255) as u8
    }
    let lightnesses: [fn([u8; 4]) -> u8; 3] = [
        |[red, green, blue, alpha]| on_white(red.max(green).max(blue), alpha),
        |[red, green, blue, alpha]| on_white(red.min(green).min(blue), alpha),
        |[.., alpha]| 255 - alpha,
    ];
    let mut tried: Vec<Vec<u8>> = Vec::new();
    lightnesses
        .into_iter()
        .filter_map(move |lightness| {
            let values: Vec<u8> = picture.pixels().map(|pixel| lightness(pixel.0)).collect();
            let middle = middle(&values).filter(|_| !tried.contains(&values))?;
            let mut ink = Grid::filled(IVec2::new(picture.width() as i32, picture.height() as i32), false);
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
fn against_paper(picture: &RgbaImage, lightness: fn([u8; 4]) -> u8) -> Grid {
    let size = IVec2::new(picture.width() as i32, picture.height() as i32);
    let value = |at: IVec2| f32::from(lightness(picture[(at.x as u32, at.y as u32)].0));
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
