//! A WebGL2 canvas behind the pen's, which is made again whenever the browser takes its context away.

use super::Gl;
use crate::{Colour, Pen, Scene, screen::pixels_for, to_js::object};
use warpback_core::Game;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{HtmlCanvasElement, WebGl2RenderingContext, WebglLoseContext};

/// This is lower than the 2D canvas's limit, because a 3D pixel costs far more to draw.
const MAX_PIXELS: f32 = 2_100_000.0;
/// The overlay keeps the text sharp, so the picture under it may be coarser than the 2D canvas ever is.
const MIN_PIXEL_RATIO: f32 = 0.5;
const RETRY_SECONDS: f32 = 1.0;

/// A WebGL2 canvas behind the pen's 2D canvas, which recovers from a lost context. Keep one in the view, and call
/// [`draw`](Self::draw) in each frame.
///
/// `K` is the view's own type for its GPU resources: its shaders, its meshes, and whatever else must be made again with
/// a new context.
#[doc(alias("webgl", "3d"))]
pub struct Backdrop<K> {
    live: Option<(K, Gl, Surface)>,
    /// The earliest [`Scene::seconds`] at which to try for a context again.
    retries_at: f32,
}

impl<K> Default for Backdrop<K> {
    fn default() -> Self {
        Self { live: None, retries_at: 0.0 }
    }
}

impl<K> Backdrop<K> {
    /// Drops the context and the resources, so that the next [`draw`](Self::draw) builds them afresh, as after a change
    /// of level.
    pub fn reset(&mut self) {
        *self = Self::default();
    }

    /// Renders one frame in 3D, and returns what `draw` returns. It clears the pen's canvas to transparent, so whatever
    /// the pen draws afterwards is an overlay on the 3D image.
    ///
    /// - `build` makes the GPU resources. It runs in the first frame, and again after a lost context or a
    ///   [`reset`](Self::reset).
    /// - `draw` is given the context, with its colour and depth cleared, and those resources.
    ///
    /// If there is no WebGL2 or `build` fails, this returns `None`, tells the player on the pen's canvas, and writes
    /// the cause to the browser's console. It tries again once a second.
    pub fn draw<G: Game, T>(
        &mut self,
        (scene, pen): (&Scene<G>, &Pen),
        build: impl FnOnce(&Gl) -> Result<K, String>,
        draw: impl FnOnce(&Gl, &mut K) -> T,
    ) -> Option<T> {
        pen.clear();
        self.live.take_if(|(.., surface)| surface.context.is_context_lost());
        if self.live.is_none() && scene.seconds() >= self.retries_at {
            self.retries_at = scene.seconds() + RETRY_SECONDS;
            let built = Surface::behind(pen).and_then(|surface| {
                let gl = Gl::new(surface.glow()?)?;
                Ok((build(&gl)?, gl, surface))
            });
            self.live = built.inspect_err(web_sys::console::warn_1).ok();
        }
        let Some((resources, gl, Surface { canvas, .. })) = &mut self.live else {
            let message =
                scene.lang().pick("This game needs WebGL2. Trying again…", "WebGL2 が必要です。再試行中…");
            pen.caption(message, pen.play_area().at(0.5, 0.4), 16.0, Colour::PAPER);
            return None;
        };
        let [width, height] = pixels_for(pen.size(), MAX_PIXELS, pen.quality, MIN_PIXEL_RATIO)
            .to_array()
            .map(|pixels| pixels as u32);
        if (canvas.width(), canvas.height()) != (width, height) {
            canvas.set_width(width);
            canvas.set_height(height);
        }
        gl.begin(width, height);
        Some(draw(gl, resources))
    }
}

struct Surface {
    canvas: HtmlCanvasElement,
    context: WebGl2RenderingContext,
}

impl Surface {
    fn behind(pen: &Pen) -> Result<Self, JsValue> {
        let front = pen.canvas().ok_or("the pen has no canvas")?;
        let document = front.owner_document().ok_or("there is no document")?;
        let canvas: HtmlCanvasElement = document.create_element("canvas")?.unchecked_into();
        let options = object(&[("alpha", &false), ("antialias", &false)]);
        let context = canvas.get_context_with_context_options("webgl2", &options)?;
        let context = context.ok_or("the browser gives no WebGL2 context")?.unchecked_into();
        canvas.set_class_name("backdrop");
        front.after_with_node_1(&canvas)?;
        Ok(Self { canvas, context })
    }

    /// Wraps the context for glow. It fails if the context is already lost, on which glow would panic, and outside
    /// wasm, where glow has no WebGL.
    fn glow(&self) -> Result<glow::Context, JsValue> {
        #[cfg(target_arch = "wasm32")]
        if !self.context.is_context_lost() {
            return Ok(glow::Context::from_webgl2_context(self.context.clone()));
        }
        Err("the WebGL2 context is lost".into())
    }
}

impl Drop for Surface {
    /// A page may have only a few contexts, so this one is not left to the garbage collector.
    fn drop(&mut self) {
        if let Ok(Some(extension)) = self.context.get_extension("WEBGL_lose_context") {
            extension.unchecked_into::<WebglLoseContext>().lose_context();
        }
        self.canvas.remove();
    }
}
