//! Keeps the size of the canvas's bitmap in step with its CSS box on the page, and with what the machine can paint.

use crate::{
    Area, Pen,
    quality::{Quality, QualityGovernor},
};
use warpback_core::math::Vec2;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::HtmlCanvasElement;

/// Beyond these two limits, more pixels lower the frame rate and look no sharper.
const MAX_PIXEL_RATIO: f32 = 2.0;
const MAX_PIXELS: f32 = 4_000_000.0;
/// However late frames run, text on the 2D canvas keeps one pixel for each CSS pixel.
const MIN_PIXEL_RATIO: f32 = 1.0;

pub struct Screen {
    pub governor: QualityGovernor,
    canvas: HtmlCanvasElement,
    pen: Pen,
    pixels: Vec2,
    has_play_area_changed: bool,
}

impl Screen {
    pub fn new(canvas: HtmlCanvasElement) -> Result<Self, JsValue> {
        let context = canvas.get_context("2d")?.ok_or("the canvas has no 2D context")?;
        Ok(Self {
            governor: QualityGovernor::default(),
            canvas,
            pen: Pen::new(context.unchecked_into()),
            pixels: Vec2::ZERO,
            has_play_area_changed: false,
        })
    }

    pub fn set_play_area(&mut self, area: Area) {
        // Views divide by the area's size, so it must not be zero.
        let area = Area { size: area.size.max(Vec2::ONE), ..area };
        self.has_play_area_changed |= self.pen.play_area.replace(area) != Some(area);
    }

    /// Whether the canvas or its play area has changed since the pen was last taken. Until it is taken again, the browser
    /// shows the old picture stretched, or under the HUD.
    pub fn has_layout_changed(&self) -> bool {
        self.has_play_area_changed || self.css_size() != self.pen.size()
    }

    /// Returns the pen for this frame, after resizing the bitmap if need be. It is `None` while the canvas has no width
    /// or no height.
    pub fn pen(&mut self) -> Option<&mut Pen> {
        let size = self.css_size();
        if size.min_element() < 1.0 {
            return None;
        }
        self.has_play_area_changed = false;
        self.pen.quality = self.governor.quality;
        let pixels = pixels_for(size, MAX_PIXELS, self.pen.quality, MIN_PIXEL_RATIO);
        if (pixels, size) != (self.pixels, self.pen.size()) {
            self.pixels = pixels;
            self.canvas.set_width(pixels.x as u32);
            self.canvas.set_height(pixels.y as u32);
            self.pen.resize(size, pixels);
        }
        Some(&mut self.pen)
    }

    fn css_size(&self) -> Vec2 {
        Vec2::new(self.canvas.client_width() as f32, self.canvas.client_height() as f32)
    }
}

/// Returns the bitmap size for a box of `size` CSS pixels: the device's own resolution, scaled down to about
/// `max_pixels` in all if it has more. A lower `quality` scales it down further, as far as `min_ratio`.
pub fn pixels_for(size: Vec2, max_pixels: f32, quality: Quality, min_ratio: f32) -> Vec2 {
    let ratio = web_sys::window().map_or(1.0, |window| window.device_pixel_ratio() as f32);
    let full = ratio.min(MAX_PIXEL_RATIO).min((max_pixels / (size.x * size.y)).sqrt());
    (size * (full * quality.scale()).max(min_ratio).min(full)).round().max(Vec2::ONE)
}
