//! Keeps the canvas's pixels in step with its box on the page.

use crate::{Area, Pen};
use warpback_core::math::Vec2;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::HtmlCanvasElement;

/// Past these, more pixels cost frames and show nothing.
const MAX_PIXEL_RATIO: f32 = 2.0;
const MAX_PIXELS: f32 = 4_000_000.0;

pub struct Screen {
    canvas: HtmlCanvasElement,
    pen: Pen,
    pixels: Vec2,
}

impl Screen {
    pub fn new(canvas: HtmlCanvasElement) -> Result<Self, JsValue> {
        let context = canvas.get_context("2d")?.ok_or("the canvas has no 2D context")?;
        Ok(Self { canvas, pen: Pen::new(context.unchecked_into()), pixels: Vec2::ZERO })
    }

    pub fn set_play_area(&mut self, area: Area) {
        // Views divide by its size.
        self.pen.play_area = Some(Area { size: area.size.max(Vec2::ONE), ..area });
    }

    /// The pen for this frame, unless the canvas has no area.
    pub fn pen(&mut self) -> Option<&Pen> {
        let size = Vec2::new(self.canvas.client_width() as f32, self.canvas.client_height() as f32);
        if size.min_element() < 1.0 {
            return None;
        }
        let pixels = pixels_for(size, MAX_PIXELS);
        if (pixels, size) != (self.pixels, self.pen.size()) {
            self.pixels = pixels;
            self.canvas.set_width(pixels.x as u32);
            self.canvas.set_height(pixels.y as u32);
            self.pen.resize(size, pixels);
        }
        Some(&self.pen)
    }
}

/// For a box of `size` in CSS pixels.
pub fn pixels_for(size: Vec2, most: f32) -> Vec2 {
    let ratio = web_sys::window().map_or(1.0, |window| window.device_pixel_ratio() as f32);
    (size * ratio.min(MAX_PIXEL_RATIO).min((most / (size.x * size.y)).sqrt())).round().max(Vec2::ONE)
}
