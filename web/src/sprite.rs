//! An image that is painted once and drawn many times.

use crate::Pen;
use warpback_core::math::Vec2;
use wasm_bindgen::JsCast;
use web_sys::HtmlCanvasElement;

/// A square, off-screen image that [`Pen::stamp`] draws. That is much quicker than filling a gradient in each frame, so
/// make a sprite once and keep it in the view.
#[doc(alias("image", "bitmap"))]
pub struct Sprite {
    /// This is `None` if the browser could not make a canvas, and the sprite then draws nothing.
    pub(crate) image: Option<HtmlCanvasElement>,
}

impl Sprite {
    /// Makes a transparent image that is `pixels` wide and high, and calls `paint` once to draw on it.
    ///
    /// Inside `paint`, the origin is the middle of the image, and its edges are at -1 and 1 on both axes, with y
    /// downwards. `pixels` sets only the resolution; [`Pen::stamp`] chooses the size on screen.
    pub fn new(pixels: u32, paint: impl FnOnce(&Pen)) -> Self {
        let image = blank(pixels).map(|(canvas, mut pen)| {
            let size = Vec2::splat(pixels as f32);
            pen.resize(size, size);
            pen.camera(Vec2::ZERO, size.x / 2.0, || paint(&pen));
            canvas
        });
        Self { image }
    }
}

fn blank(pixels: u32) -> Option<(HtmlCanvasElement, Pen)> {
    let canvas: HtmlCanvasElement =
        web_sys::window()?.document()?.create_element("canvas").ok()?.unchecked_into();
    canvas.set_width(pixels);
    canvas.set_height(pixels);
    let context = canvas.get_context("2d").ok()??;
    Some((canvas, Pen::new(context.unchecked_into())))
}
