//! Canvas 2D, in vectors and colours.

use crate::{Area, Colour, Sprite};
use std::f64::consts::TAU;
use warpback_core::math::Vec2;
use web_sys::{CanvasGradient, CanvasRenderingContext2d};

/// Text is laid out at this size and scaled, so that the browser parses one font.
const FONT_SIZE: f32 = 32.0;
const FONT: &str =
    "800 32px ui-rounded, 'Hiragino Maru Gothic ProN', 'M PLUS Rounded 1c', Nunito, system-ui, sans-serif";
/// Pixels that a caption keeps from the play area's sides.
const CAPTION_MARGIN: f32 = 6.0;

/// What a shape is filled or stroked with. A [`Colour`] converts into one.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Paint<'a> {
    /// One colour.
    Solid(Colour),
    /// From one point to another, with colours at shares of the way.
    Linear(Vec2, Vec2, &'a [(f32, Colour)]),
    /// From a centre out to a radius, with colours at shares of the way.
    Radial(Vec2, f32, &'a [(f32, Colour)]),
}

impl From<Colour> for Paint<'_> {
    fn from(colour: Colour) -> Self {
        Paint::Solid(colour)
    }
}

/// Draws in CSS pixels from the canvas's top left, y downwards, until it is [`moved`](Pen::moved).
/// Angles are radians, clockwise from the right.
pub struct Pen {
    context: CanvasRenderingContext2d,
    size: Vec2,
    /// `None` where there is no HUD, as in a sprite.
    pub(crate) play_area: Option<Area>,
}

impl Pen {
    pub(crate) fn new(context: CanvasRenderingContext2d) -> Self {
        Self { context, size: Vec2::ZERO, play_area: None }
    }

    /// Sets the state that a resize of the canvas wipes.
    pub(crate) fn resize(&mut self, size: Vec2, pixels: Vec2) {
        self.size = size;
        let scale = pixels / size;
        self.context.set_transform(scale.x.into(), 0.0, 0.0, scale.y.into(), 0.0, 0.0).ok();
        self.context.set_font(FONT);
        self.context.set_text_align("center");
        self.context.set_text_baseline("middle");
        self.context.set_line_cap("round");
        self.context.set_line_join("round");
    }

    #[cfg(feature = "gl")]
    pub(crate) fn canvas(&self) -> Option<web_sys::HtmlCanvasElement> {
        self.context.canvas()
    }

    #[cfg(feature = "gl")]
    pub(crate) fn clear(&self) {
        self.context.clear_rect(0.0, 0.0, self.size.x.into(), self.size.y.into());
    }

    /// The canvas's size in CSS pixels.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// The part of the canvas that the page's HUD leaves clear. Paint scenery over the whole canvas, but keep what a
    /// player must see or touch in here. It changes with the screen, and makes way for a [`Card`](crate::Card).
    /// On a touch screen, the stick and the buttons lie over its bottom corners.
    pub fn play_area(&self) -> Area {
        self.play_area.unwrap_or(Area { corner: Vec2::ZERO, size: self.size })
    }

    /// Runs `draw` with the origin at `to`, turned by `angle` and then stretched by `scale`.
    pub fn moved(&self, to: Vec2, angle: f32, scale: Vec2, draw: impl FnOnce()) {
        let turn = Vec2::from_angle(angle);
        self.push(to, turn * scale.x, turn.perp() * scale.y);
        draw();
        self.context.restore();
    }

    /// Runs `draw` in a world seen with `centre` in the middle of the canvas, at `zoom` pixels a unit.
    pub fn camera(&self, centre: Vec2, zoom: f32, draw: impl FnOnce()) {
        self.moved(self.size / 2.0 - centre * zoom, 0.0, Vec2::splat(zoom), draw);
    }

    /// Runs `draw` at an opacity from 0 to 1.
    pub fn faded(&self, opacity: f32, draw: impl FnOnce()) {
        let before = self.context.global_alpha();
        self.context.set_global_alpha(before * f64::from(opacity.clamp(0.0, 1.0)));
        draw();
        self.context.set_global_alpha(before);
    }

    /// Runs `draw` so that what it paints adds light to what is below.
    pub fn glowing(&self, draw: impl FnOnce()) {
        self.context.save();
        self.context.set_global_composite_operation("lighter").ok();
        draw();
        self.context.restore();
    }

    /// Copies a sprite to `centre`, turned and scaled so that its right-hand edge is `reach` away.
    pub fn stamp(&self, sprite: &Sprite, centre: Vec2, reach: Vec2) {
        let Some(image) = &sprite.image else { return };
        let copy = |corner: Vec2, side: f32| {
            let (x, y, side) = (corner.x.into(), corner.y.into(), side.into());
            self.context.draw_image_with_html_canvas_element_and_dw_and_dh(image, x, y, side, side).ok();
        };
        if reach.y == 0.0 && reach.x > 0.0 {
            return copy(centre - reach.x, 2.0 * reach.x);
        }
        self.push(centre, reach, reach.perp());
        copy(Vec2::NEG_ONE, 2.0);
        self.context.restore();
    }

    /// Fills a rectangle.
    pub fn rect<'a>(&self, corner: Vec2, size: Vec2, paint: impl Into<Paint<'a>>) {
        self.fill_with(paint.into());
        self.context.fill_rect(corner.x.into(), corner.y.into(), size.x.into(), size.y.into());
    }

    /// Fills a rectangle with round corners.
    pub fn plate<'a>(&self, centre: Vec2, size: Vec2, radius: f32, paint: impl Into<Paint<'a>>) {
        let corners = [Vec2::ONE, Vec2::new(-1.0, 1.0), Vec2::NEG_ONE, Vec2::new(1.0, -1.0)];
        let outline: [Vec2; 20] = std::array::from_fn(|point| {
            let way = Vec2::from_angle((point - point / 5) as f32 * std::f32::consts::FRAC_PI_8);
            centre + corners[point / 5] * (size / 2.0 - radius) + way * radius
        });
        self.polygon(&outline, paint);
    }

    /// Fills a circle.
    pub fn disc<'a>(&self, centre: Vec2, radius: f32, paint: impl Into<Paint<'a>>) {
        self.oval(centre, Vec2::splat(radius), paint);
    }

    /// Fills an upright ellipse.
    pub fn oval<'a>(&self, centre: Vec2, radii: Vec2, paint: impl Into<Paint<'a>>) {
        self.trace_arc(centre, radii, 0.0, TAU);
        self.fill_with(paint.into());
        self.context.fill();
    }

    /// Strokes a circle.
    pub fn ring<'a>(&self, centre: Vec2, radius: f32, width: f32, paint: impl Into<Paint<'a>>) {
        self.trace_arc(centre, Vec2::splat(radius), 0.0, TAU);
        self.stroke(width, paint.into());
    }

    /// Strokes a circle between two angles.
    pub fn arc<'a>(
        &self,
        centre: Vec2,
        radius: f32,
        angles: [f32; 2],
        width: f32,
        paint: impl Into<Paint<'a>>,
    ) {
        self.trace_arc(centre, Vec2::splat(radius), angles[0].into(), angles[1].into());
        self.stroke(width, paint.into());
    }

    /// Strokes through points, with round ends.
    pub fn line<'a>(&self, points: &[Vec2], width: f32, paint: impl Into<Paint<'a>>) {
        self.trace(points);
        self.stroke(width, paint.into());
    }

    /// Fills between points.
    pub fn polygon<'a>(&self, points: &[Vec2], paint: impl Into<Paint<'a>>) {
        self.trace(points);
        self.fill_with(paint.into());
        self.context.fill();
    }

    /// Writes one centred line, outlined so that it reads on anything.
    pub fn text(&self, text: &str, centre: Vec2, height: f32, colour: Colour) {
        self.moved(centre, 0.0, Vec2::splat(height / FONT_SIZE), || {
            self.stroke_with(7.0, Colour::INK.into());
            self.context.stroke_text(text, 0.0, 0.0).ok();
            self.fill_with(colour.into());
            self.context.fill_text(text, 0.0, 0.0).ok();
        });
    }

    /// The same, but smaller if it would be wider than the [play area](Self::play_area) has room for.
    /// Use it outside any camera, for a sentence whose length depends on a name or on the language.
    pub fn caption(&self, text: &str, centre: Vec2, height: f32, colour: Colour) {
        let area = self.play_area();
        let room = area.size.x - 2.0 * ((centre.x - area.centre().x).abs() + CAPTION_MARGIN);
        let width = self.context.measure_text(text).map_or(0.0, |metrics| metrics.width() as f32);
        self.text(text, centre, height.min(room.max(0.0) * FONT_SIZE / width.max(1.0)), colour);
    }

    /// Marks where the relay last had a body, as [`Scene::ghost`](crate::Scene::ghost) gives it.
    pub fn ghost(&self, centre: Vec2, radius: f32) {
        self.disc(centre, radius, Colour::TEAL.alpha(0.22));
        self.ring(centre, radius, radius * 0.2, Colour::INK.alpha(0.45));
        self.ring(centre, radius, radius * 0.1, Colour::TEAL);
    }

    fn push(&self, to: Vec2, x: Vec2, y: Vec2) {
        self.context.save();
        self.context.transform(x.x.into(), x.y.into(), y.x.into(), y.y.into(), to.x.into(), to.y.into()).ok();
    }

    fn trace(&self, points: &[Vec2]) {
        self.context.begin_path();
        points.iter().for_each(|point| self.context.line_to(point.x.into(), point.y.into()));
    }

    fn trace_arc(&self, centre: Vec2, radii: Vec2, from: f64, to: f64) {
        let (x, y) = (centre.x.into(), centre.y.into());
        self.context.begin_path();
        self.context.ellipse(x, y, radii.x.into(), radii.y.into(), 0.0, from, to).ok();
    }

    fn stroke(&self, width: f32, paint: Paint) {
        self.stroke_with(width, paint);
        self.context.stroke();
    }

    fn stroke_with(&self, width: f32, paint: Paint) {
        self.context.set_line_width(width.into());
        match self.gradient(paint) {
            Ok(gradient) => self.context.set_stroke_style_canvas_gradient(&gradient),
            Err(colour) => self.context.set_stroke_style_str(&colour.css()),
        }
    }

    fn fill_with(&self, paint: Paint) {
        match self.gradient(paint) {
            Ok(gradient) => self.context.set_fill_style_canvas_gradient(&gradient),
            Err(colour) => self.context.set_fill_style_str(&colour.css()),
        }
    }

    /// The paint's gradient, or else its one colour. The canvas throws on NaN, so that paints nothing.
    fn gradient(&self, paint: Paint) -> Result<CanvasGradient, Colour> {
        let nothing = Colour::INK.alpha(0.0);
        let (gradient, stops) = match paint {
            Paint::Solid(colour) => return Err(colour),
            Paint::Linear(from, to, _) if !(from - to).is_finite() => return Err(nothing),
            Paint::Linear(from, to, stops) => (
                self.context.create_linear_gradient(from.x.into(), from.y.into(), to.x.into(), to.y.into()),
                stops,
            ),
            Paint::Radial(centre, radius, stops) => {
                let (x, y) = (centre.x.into(), centre.y.into());
                (
                    self.context
                        .create_radial_gradient(x, y, 0.0, x, y, radius.into())
                        .map_err(|_| nothing)?,
                    stops,
                )
            }
        };
        for (share, colour) in stops {
            gradient.add_color_stop(*share, &colour.css()).ok();
        }
        Ok(gradient)
    }
}
