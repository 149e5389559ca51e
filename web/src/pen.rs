//! The 2D drawing interface, which wraps the browser's Canvas 2D context in vectors and colours.

use crate::{Area, Colour, Sprite, quality::Quality, space::Space};
use std::{cell::Cell, f64::consts::TAU};
use warpback_core::math::Vec2;
use web_sys::{CanvasGradient, CanvasRenderingContext2d};

/// Text is laid out at this size and scaled, so that the browser parses one font.
const FONT_SIZE: f32 = 32.0;
const FONT: &str =
    "800 32px ui-rounded, 'Hiragino Maru Gothic ProN', 'M PLUS Rounded 1c', Nunito, system-ui, sans-serif";
/// The gap that a caption leaves at each side of the play area, in CSS pixels.
const CAPTION_MARGIN: f32 = 6.0;

/// A fill or stroke style: a colour or a gradient. A [`Colour`] converts into one, so it can be passed wherever a paint
/// is wanted.
///
/// A gradient's points and radius are in the same coordinates as the shape. Each of its colour stops is a position from
/// 0 to 1 along the gradient, and the colour at that position.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[doc(alias("gradient", "brush"))]
pub enum Paint<'a> {
    /// A single colour.
    Solid(Colour),
    /// A linear gradient, given as its start point (position 0), its end point (position 1) and its colour stops.
    Linear(Vec2, Vec2, &'a [(f32, Colour)]),
    /// A radial gradient, given as its centre (position 0), its radius (position 1) and its colour stops.
    Radial(Vec2, f32, &'a [(f32, Colour)]),
}

impl From<Colour> for Paint<'_> {
    fn from(colour: Colour) -> Self {
        Paint::Solid(colour)
    }
}

/// The 2D drawing context of a canvas. It draws in immediate mode, so each call paints over the earlier ones.
///
/// Positions and lengths are in the *current coordinates*. These start as CSS pixels from the canvas's top left corner,
/// with x to the right and y downwards. [`moved`](Pen::moved), [`camera`](Pen::camera) and [`field`](Pen::field) change
/// them for the length of a closure. Angles are in radians, clockwise from the positive x axis.
#[doc(alias("canvas", "context", "painter"))]
pub struct Pen {
    pub(crate) context: CanvasRenderingContext2d,
    size: Vec2,
    /// The bitmap's pixels for each CSS pixel.
    pub(crate) pixel_ratio: Vec2,
    /// The coordinates in which this frame has drawn the game's world.
    pub(crate) world: Cell<Option<Space>>,
    /// This is `None` on a canvas that has no HUD over it, such as a sprite's.
    pub(crate) play_area: Option<Area>,
    pub(crate) quality: Quality,
    /// How much longer than [`Scene::frame_seconds`](crate::Scene::frame_seconds) this frame really is.
    pub(crate) seconds_over_cap: f32,
}

impl Pen {
    pub(crate) fn new(context: CanvasRenderingContext2d) -> Self {
        Self {
            context,
            size: Vec2::ZERO,
            pixel_ratio: Vec2::ONE,
            world: Cell::new(None),
            play_area: None,
            quality: Quality::default(),
            seconds_over_cap: 0.0,
        }
    }

    /// Sets up the context again after the canvas has been resized, which resets it. `size` is in CSS pixels, and
    /// `pixels` is the size of the canvas's bitmap.
    pub(crate) fn resize(&mut self, size: Vec2, pixels: Vec2) {
        self.size = size;
        let scale = pixels / size;
        self.pixel_ratio = scale;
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

    /// Returns the canvas's width and height in CSS pixels, whatever the current coordinates are.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// Returns the safe area: the part of the canvas that the page's HUD leaves clear, in CSS pixels from the canvas's
    /// top left corner.
    ///
    /// Paint scenery over the whole canvas, but keep what a player must see or touch inside this area. It changes with
    /// the screen, and shrinks to make room for a [`Card`](crate::Card). On a touch screen, the stick and the buttons
    /// lie over its bottom corners.
    pub fn play_area(&self) -> Area {
        self.play_area.unwrap_or(Area { corner: Vec2::ZERO, size: self.size })
    }

    /// Whether frames are running late, so that decoration should be left out. Draw all that a player needs either way.
    ///
    /// The page lowers the resolution first, and turns to this only if that is not enough. It changes back when frames
    /// are on time again.
    #[doc(alias("quality", "detail", "lod"))]
    pub fn is_plain(&self) -> bool {
        self.quality.is_plain()
    }

    /// Runs `draw` under a transform, and then restores the current coordinates. Calls may be nested.
    ///
    /// Inside `draw`, the origin is at the point `to`, the axes are rotated clockwise by `angle` radians, and a unit
    /// along the new x and y axes is `scale.x` and `scale.y` of the outer units long.
    #[doc(alias("transform", "translate", "rotate", "scale"))]
    pub fn moved(&self, to: Vec2, angle: f32, scale: Vec2, draw: impl FnOnce()) {
        let turn = Vec2::from_angle(angle);
        self.push_transform(to, turn * scale.x, turn.perp() * scale.y);
        draw();
        self.context.restore();
    }

    /// Runs `draw` in the game's own units, as seen by a 2D camera. The game's point `centre` appears in the middle of
    /// the canvas, and one unit is `zoom` CSS pixels long. Call it outside any other transform.
    pub fn camera(&self, centre: Vec2, zoom: f32, draw: impl FnOnce()) {
        self.upright_camera(self.size / 2.0 - centre * zoom, zoom, draw);
    }

    /// Runs `draw` with the opacity of all that it paints multiplied by `opacity`, which is clamped to between 0
    /// (invisible) and 1 (unchanged).
    #[doc(alias("alpha", "opacity"))]
    pub fn faded(&self, opacity: f32, draw: impl FnOnce()) {
        let before = self.context.global_alpha();
        self.context.set_global_alpha(before * f64::from(opacity.clamp(0.0, 1.0)));
        draw();
        self.context.set_global_alpha(before);
    }

    /// Runs `draw` with additive blending, so that what it paints brightens what is below.
    #[doc(alias("additive", "blend"))]
    pub fn glowing(&self, draw: impl FnOnce()) {
        self.context.save();
        self.context.set_global_composite_operation("lighter").ok();
        draw();
        self.context.restore();
    }

    /// Draws a sprite with its middle at `centre`, scaled and rotated by `reach`.
    ///
    /// `reach` is the vector from `centre` to the middle of the sprite's right-hand edge, in the current coordinates.
    /// So its length is half the side of the square that is drawn, and its direction is where the sprite's x axis
    /// points:
    ///
    /// - `Vec2::X * 16.0` draws the sprite upright, 32 units wide and high.
    /// - `Vec2::from_angle(angle) * 16.0` draws it at the same size, rotated clockwise by `angle` radians.
    #[doc(alias("draw_image", "draw_sprite", "blit"))]
    pub fn stamp(&self, sprite: &Sprite, centre: Vec2, reach: Vec2) {
        let Some(image) = &sprite.image else { return };
        let copy = |corner: Vec2, side: f32| {
            let (x, y, side) = (corner.x.into(), corner.y.into(), side.into());
            self.context.draw_image_with_html_canvas_element_and_dw_and_dh(image, x, y, side, side).ok();
        };
        // An upright sprite needs no transform, which saves three calls to the browser.
        if reach.y == 0.0 && reach.x > 0.0 {
            return copy(centre - reach.x, 2.0 * reach.x);
        }
        self.push_transform(centre, reach, reach.perp());
        copy(Vec2::NEG_ONE, 2.0);
        self.context.restore();
    }

    /// Fills a rectangle whose top left corner is `corner`, and whose width and height are `size`.
    pub fn rect<'a>(&self, corner: Vec2, size: Vec2, paint: impl Into<Paint<'a>>) {
        self.fill_with(paint.into());
        self.context.fill_rect(corner.x.into(), corner.y.into(), size.x.into(), size.y.into());
    }

    /// Fills a rounded rectangle. Unlike [`rect`](Self::rect), it is positioned by its `centre`. `size` is its full
    /// width and height, and `radius` is that of its corners, which should be at most half of the shorter side.
    #[doc(alias("rounded_rect", "round_rect"))]
    pub fn plate<'a>(&self, centre: Vec2, size: Vec2, radius: f32, paint: impl Into<Paint<'a>>) {
        let corners = [Vec2::ONE, Vec2::new(-1.0, 1.0), Vec2::NEG_ONE, Vec2::new(1.0, -1.0)];
        // Each corner is a quarter circle of five points, and starts at the angle where the last one ended.
        let outline: [Vec2; 20] = std::array::from_fn(|point| {
            let outward = Vec2::from_angle((point - point / 5) as f32 * std::f32::consts::FRAC_PI_8);
            centre + corners[point / 5] * (size / 2.0 - radius) + outward * radius
        });
        self.polygon(&outline, paint);
    }

    /// Fills a circle of `radius` round `centre`.
    #[doc(alias("circle", "fill_circle"))]
    pub fn disc<'a>(&self, centre: Vec2, radius: f32, paint: impl Into<Paint<'a>>) {
        self.oval(centre, Vec2::splat(radius), paint);
    }

    /// Fills an ellipse round `centre`. `radii` is half of its width and half of its height.
    #[doc(alias = "ellipse")]
    pub fn oval<'a>(&self, centre: Vec2, radii: Vec2, paint: impl Into<Paint<'a>>) {
        self.trace_arc(centre, radii, 0.0, TAU);
        self.fill_with(paint.into());
        self.context.fill();
    }

    /// Strokes the outline of a circle. The line is `width` thick, and its middle is `radius` away from `centre`.
    #[doc(alias = "stroke_circle")]
    pub fn ring<'a>(&self, centre: Vec2, radius: f32, width: f32, paint: impl Into<Paint<'a>>) {
        self.trace_arc(centre, Vec2::splat(radius), 0.0, TAU);
        self.stroke(width, paint.into());
    }

    /// Strokes a part of a [`ring`](Self::ring), with round ends. It runs clockwise from `angles[0]` to `angles[1]`,
    /// which are in radians from the positive x axis.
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

    /// Strokes a polyline through `points` in order. It is `width` thick, with round ends and joins, and is not closed.
    #[doc(alias = "polyline")]
    pub fn line<'a>(&self, points: &[Vec2], width: f32, paint: impl Into<Paint<'a>>) {
        self.trace(points);
        self.stroke(width, paint.into());
    }

    /// Fills the polygon whose corners are `points`, in order. The last point is joined to the first.
    pub fn polygon<'a>(&self, points: &[Vec2], paint: impl Into<Paint<'a>>) {
        self.trace(points);
        self.fill_with(paint.into());
        self.context.fill();
    }

    /// Draws one line of bold text, centred both ways on `centre`. `height` is the font size, in the current
    /// coordinates. The text is filled with `colour` and has a dark outline, so that it can be read on any background.
    pub fn text(&self, text: &str, centre: Vec2, height: f32, colour: Colour) {
        self.moved(centre, 0.0, Vec2::splat(height / FONT_SIZE), || {
            self.stroke_with(7.0, Colour::INK.into());
            self.context.stroke_text(text, 0.0, 0.0).ok();
            self.fill_with(colour.into());
            self.context.fill_text(text, 0.0, 0.0).ok();
        });
    }

    /// Draws [`text`](Self::text) that shrinks to fit the width of the [play area](Self::play_area). `height` is the
    /// largest font size that it will use.
    ///
    /// Call it outside any transform, since `centre` and `height` must be in CSS pixels. It suits a sentence whose
    /// length depends on a player's name or on the language.
    pub fn caption(&self, text: &str, centre: Vec2, height: f32, colour: Colour) {
        let area = self.play_area();
        let max_width = area.size.x - 2.0 * ((centre.x - area.centre().x).abs() + CAPTION_MARGIN);
        let width = self.context.measure_text(text).map_or(0.0, |metrics| metrics.width() as f32);
        self.text(text, centre, height.min(max_width.max(0.0) * FONT_SIZE / width.max(1.0)), colour);
    }

    /// Draws the marker for a body's authoritative position, which is a translucent teal circle of `radius` round
    /// `centre`. [`Scene::ghost`](crate::Scene::ghost) gives that position when the player has asked to see it.
    pub fn ghost(&self, centre: Vec2, radius: f32) {
        self.disc(centre, radius, Colour::TEAL.alpha(0.22));
        self.ring(centre, radius, radius * 0.2, Colour::INK.alpha(0.45));
        self.ring(centre, radius, radius * 0.1, Colour::TEAL);
    }

    /// Saves the context, and moves its origin to `to` and its axes to `x` and `y`. The caller must restore it.
    fn push_transform(&self, to: Vec2, x: Vec2, y: Vec2) {
        self.context.save();
        self.context.transform(x.x.into(), x.y.into(), y.x.into(), y.y.into(), to.x.into(), to.y.into()).ok();
    }

    fn trace(&self, points: &[Vec2]) {
        self.context.begin_path();
        for point in points {
            self.context.line_to(point.x.into(), point.y.into());
        }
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

    /// Returns the paint's gradient, or as `Err` the plain colour to use instead. The canvas throws on a gradient that
    /// is not finite, so such a gradient becomes a transparent colour.
    fn gradient(&self, paint: Paint) -> Result<CanvasGradient, Colour> {
        let transparent = Colour::INK.alpha(0.0);
        let (gradient, stops) = match paint {
            Paint::Solid(colour) => return Err(colour),
            Paint::Linear(from, to, _) if !(from - to).is_finite() => return Err(transparent),
            Paint::Linear(from, to, stops) => (
                self.context.create_linear_gradient(from.x.into(), from.y.into(), to.x.into(), to.y.into()),
                stops,
            ),
            Paint::Radial(centre, radius, stops) => {
                let (x, y) = (centre.x.into(), centre.y.into());
                (
                    self.context
                        .create_radial_gradient(x, y, 0.0, x, y, radius.into())
                        .map_err(|_| transparent)?,
                    stops,
                )
            }
        };
        for (position, colour) in stops {
            gradient.add_color_stop(*position, &colour.css()).ok();
        }
        Ok(gradient)
    }
}
