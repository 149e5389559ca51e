//! Pictures, sprite sheets, and how a pen draws them.

use crate::Pen;
use warpback_core::math::{IVec2, Vec2};
use web_sys::ImageBitmap;

/// Tiles overlap by this much of a screen's pixel on each side, or the background would show between them.
const TILE_OVERLAP: f32 = 0.5;
/// The most cells that are drawn across or down, however far the camera is zoomed out.
const MAX_TILES_ACROSS: i32 = 256;

/// A picture from the game's `assets/` folder or one frame of it, and how to draw that. Get one from
/// [`image!`](crate::image!) or [`Sheet::frame`], and draw it with [`Pen::image`]. It is only a description, so it can be a
/// constant.
#[derive(Clone, Copy, Debug)]
#[doc(alias("picture", "texture", "png"))]
#[must_use]
pub struct Image {
    name: &'static str,
    frame: Option<(Grid, u32)>,
    is_flipped: [bool; 2],
    angle: f32,
    is_sharp: bool,
}

/// A picture that is divided into frames of one size, which are counted from 0 row by row.
#[derive(Clone, Copy, Debug)]
#[doc(alias("sprite sheet", "atlas", "tileset"))]
#[must_use]
pub struct Sheet {
    image: Image,
    grid: Grid,
}

/// Where a sheet's frames are, in pixels.
#[derive(Clone, Copy, Debug)]
struct Grid {
    frame: [u32; 2],
    margin: u32,
    spacing: u32,
}

impl Image {
    #[doc(hidden)]
    pub const fn named(name: &'static str) -> Self {
        Self { name, frame: None, is_flipped: [false; 2], angle: 0.0, is_sharp: false }
    }

    /// Has it scaled with hard edges between its pixels, as pixel art wants, and not smoothly.
    #[doc(alias("pixelated", "nearest"))]
    pub const fn sharp(self) -> Self {
        Self { is_sharp: true, ..self }
    }

    /// Sets whether it is mirrored left to right, and top to bottom. That is done before it is turned.
    #[doc(alias = "mirror")]
    pub const fn flipped(self, is_flipped_x: bool, is_flipped_y: bool) -> Self {
        Self { is_flipped: [is_flipped_x, is_flipped_y], ..self }
    }

    /// Sets how far it is turned clockwise about its middle, in radians.
    #[doc(alias = "rotate")]
    pub const fn turned(self, angle: f32) -> Self {
        Self { angle, ..self }
    }

    /// Divides the picture into frames that are this many pixels wide and high.
    pub const fn sheet(self, width: u16, height: u16) -> Sheet {
        assert!(width > 0 && height > 0, "give Image::sheet the width and the height of one frame");
        Sheet { image: self, grid: Grid { frame: [width as u32, height as u32], margin: 0, spacing: 0 } }
    }

    /// Returns its width and height in its own pixels. Call it only from a view.
    pub fn size(self) -> Vec2 {
        super::image(self.name).map_or(Vec2::ZERO, |bitmap| self.part_of(size_of(&bitmap)).1)
    }

    /// Returns the corner and the size of the part that is drawn, in a picture of this size.
    fn part_of(self, whole: [u32; 2]) -> (Vec2, Vec2) {
        let in_pixels = |[x, y]: [u32; 2]| Vec2::new(x as f32, y as f32);
        let Some((Grid { frame, margin, spacing }, number)) = self.frame else {
            return (Vec2::ZERO, in_pixels(whole));
        };
        let pitch = frame.map(|side| side + spacing);
        let columns = ((whole[0] + spacing).saturating_sub(margin) / pitch[0]).max(1);
        (in_pixels([number % columns, number / columns]) * in_pixels(pitch) + margin as f32, in_pixels(frame))
    }
}

impl Sheet {
    /// Sets the pixels round the edge of the picture, and those between its frames.
    pub const fn spaced(self, margin: u16, spacing: u16) -> Self {
        Self { grid: Grid { margin: margin as u32, spacing: spacing as u32, ..self.grid }, ..self }
    }

    /// Returns one frame. A number past the last draws nothing.
    pub const fn frame(self, number: u32) -> Image {
        Image { frame: Some((self.grid, number)), ..self.image }
    }
}

impl Pen {
    /// Draws an image with its middle at `centre`. `size` is its width and height in the current coordinates, before it
    /// is turned.
    #[doc(alias("draw_image", "sprite", "blit"))]
    pub fn image(&self, image: Image, centre: Vec2, size: Vec2) {
        if let Some(bitmap) = super::image(image.name) {
            self.context.set_image_smoothing_enabled(!image.is_sharp);
            self.copy(&bitmap, size_of(&bitmap), image, centre, size);
            self.context.set_image_smoothing_enabled(true);
        }
    }

    /// Draws one layer of a tile map, with no seams. The cell `(0, 0)` has its top left corner at the origin of the
    /// current coordinates, and each is `cell_size` wide and high. `tile` is asked only about the cells that are on screen,
    /// up to 256 each way, and gives each one's image or `None`.
    #[doc(alias("tile map", "tilemap"))]
    pub fn tiles(&self, cell_size: Vec2, mut tile: impl FnMut(IVec2) -> Option<Image>) {
        let Some(space) = self.current_space() else { return };
        let corners =
            [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|at| space.locate(at * self.size()) / cell_size);
        let first = corners.into_iter().fold(Vec2::MAX, Vec2::min).floor().as_ivec2();
        let last = corners.into_iter().fold(Vec2::MIN, Vec2::max).floor().as_ivec2();
        let last = last.min(first.saturating_add(IVec2::splat(MAX_TILES_ACROSS - 1)));
        let size = cell_size + 2.0 * TILE_OVERLAP * space.units_per_pixel() / self.pixel_ratio;

        // Tiles are nearly always from one picture, which is then looked up only once.
        let mut current: Option<(Image, ImageBitmap, [u32; 2])> = None;
        for cell in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y))) {
            let Some(image) = tile(cell) else { continue };
            if current
                .as_ref()
                .is_none_or(|(last, ..)| (last.name, last.is_sharp) != (image.name, image.is_sharp))
            {
                self.context.set_image_smoothing_enabled(!image.is_sharp);
                current = super::image(image.name).map(|bitmap| (image, bitmap.clone(), size_of(&bitmap)));
            }
            if let Some((_, bitmap, whole)) = &current {
                self.copy(bitmap, *whole, image, (cell.as_vec2() + 0.5) * cell_size, size);
            }
        }
        self.context.set_image_smoothing_enabled(true);
    }

    fn copy(&self, bitmap: &ImageBitmap, whole: [u32; 2], image: Image, centre: Vec2, size: Vec2) {
        let (from, part) = image.part_of(whole);
        let copy_to = |to: Vec2| {
            let [[sx, sy], [sw, sh], [x, y], [w, h]] =
                [from, part, to, size].map(|it| it.to_array().map(f64::from));
            self.context
                .draw_image_with_image_bitmap_and_sw_and_sh_and_dx_and_dy_and_dw_and_dh(
                    bitmap, sx, sy, sw, sh, x, y, w, h,
                )
                .ok();
        };
        // An upright image needs no transform, which saves three calls to the browser.
        if image.angle == 0.0 && image.is_flipped == [false; 2] {
            return copy_to(centre - size / 2.0);
        }
        let mirror = Vec2::from(image.is_flipped.map(|is_flipped| if is_flipped { -1.0 } else { 1.0 }));
        self.moved(centre, image.angle, mirror, || copy_to(size / -2.0));
    }
}

fn size_of(bitmap: &ImageBitmap) -> [u32; 2] {
    [bitmap.width(), bitmap.height()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_are_counted_row_by_row_past_the_margin_and_the_spacing() {
        let sheet = Image::named("a.png").sheet(16, 8);
        assert_eq!(sheet.frame(5).part_of([64, 16]), (Vec2::new(16.0, 8.0), Vec2::new(16.0, 8.0)));
        assert_eq!(sheet.spaced(1, 2).frame(5).part_of([72, 20]).0, Vec2::new(19.0, 11.0));
        assert_eq!(sheet.frame(1).part_of([4, 4]).0, Vec2::new(0.0, 8.0));
    }
}
