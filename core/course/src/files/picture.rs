//! Decodes a picture, and scales it down if it is large.

use crate::{MAX_FILE_SIDE, drawing::Drawing, pixels, refusal::Cause, sheet::Sheet};
use image::{DynamicImage, GenericImageView, ImageDecoder, ImageError, ImageFormat, ImageReader};
use std::io::Cursor;
use warpback_core::math::IVec2;
use warpback_games::race::course::Grid;

/// The greatest width or height of a picture, in pixels.
pub const MAX_PICTURE_SIDE: u32 = 16_384;
/// The most pixels that a picture may have. One with 16 bits to a channel may take no more memory than that many do
/// with 8 bits.
pub const MAX_PICTURE_PIXELS: u64 = 110_000_000;
/// A picture that is over `MAX_FILE_SIDE` is scaled down to within this many pixels each way.
const SCALED_SIDE: u32 = 2048;

/// Decodes a picture, or the first frame of an animation, upright as its author saw it. The size is checked before any
/// pixel is decoded.
pub fn decode(file: &[u8], format: ImageFormat) -> Result<Drawing, Cause> {
    let mut decoder =
        ImageReader::with_format(Cursor::new(file), format).into_decoder().map_err(unreadable)?;
    let (width, height) = decoder.dimensions();
    if width.max(height) > MAX_PICTURE_SIDE
        || u64::from(width) * u64::from(height) > MAX_PICTURE_PIXELS
        || decoder.total_bytes() > 4 * MAX_PICTURE_PIXELS
    {
        return Err(Cause::PictureTooLarge);
    } else if width.min(height) == 0 {
        return Err(Cause::NoRoad);
    }
    let orientation = decoder.orientation().map_err(unreadable)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    let mut factor = 1;
    if width.max(height) > MAX_FILE_SIDE {
        factor = width.max(height).div_ceil(SCALED_SIDE);
        image = shrunk(&image, factor);
    }
    // Turning makes a copy, so it comes after the scaling.
    image.apply_orientation(orientation);
    let image = image.into_rgba8();
    let picture = Grid::from_fn(size_of(&image), |at| image[(at.x as u32, at.y as u32)].0);
    Ok(Drawing { picture, sheet: Sheet::scaled(factor as f32) })
}

fn shrunk(image: &DynamicImage, factor: u32) -> DynamicImage {
    let small =
        pixels::shrink(size_of(image), factor as i32, |at| image.get_pixel(at.x as u32, at.y as u32).0);
    let [width, height] = small.size().to_array().map(|side| side as u32);
    image::RgbaImage::from_raw(width, height, small.cells.into_flattened()).unwrap_or_default().into()
}

fn size_of(image: &impl GenericImageView) -> IVec2 {
    IVec2::new(image.width() as i32, image.height() as i32)
}

fn unreadable(error: ImageError) -> Cause {
    match error {
        ImageError::Limits(_) => Cause::PictureTooLarge,
        _ => Cause::BadPicture(error.to_string().split_whitespace().collect::<Vec<_>>().join(" ")),
    }
}
