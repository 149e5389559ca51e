//! A picture that is painted once and copied many times.

use crate::Pen;
use warpback_core::math::Vec2;
use wasm_bindgen::JsCast;
use web_sys::HtmlCanvasElement;

/// A square picture for [`Pen::stamp`], which is much quicker than filling a gradient each time.
pub struct Sprite {
    /// `None` if the browser had no canvas to give; it then stamps nothing.
    pub(crate) image: Option<HtmlCanvasElement>,
}

impl Sprite {
    /// Paints one that is `pixels` wide. For `paint`, the square runs from -1 to 1 each way.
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
