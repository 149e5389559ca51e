//! The page's side of a game, in wasm. Implement [`View`] and [`export!`] it; the frame loop, the socket,
//! offline play, controls and the warp cue come with it.

mod characters;
mod colour;
mod connection;
mod controls;
#[cfg(feature = "gl")]
mod gl;
mod options;
mod page;
mod particles;
mod pen;
mod report;
mod scene;
mod screen;
mod session;
mod shake;
mod socket;
mod sound;
mod sprite;
mod view;
mod warp_cue;

pub use colour::Colour;
pub use controls::Controls;
#[cfg(feature = "gl")]
pub use gl::{Backdrop, Camera, Frame, Gl, Mesh, Quads, Shader, Sky};
pub use particles::Particles;
pub use pen::{Paint, Pen};
pub use scene::Scene;
pub use shake::Shake;
pub use sound::{Sound, Tone};
pub use sprite::Sprite;
pub use view::{GameOver, Lang, Text, View};

/// A smaller download than the standard one.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[doc(hidden)]
pub mod exported {
    pub use crate::session::{Session, about, draw_level, start};
    pub use {js_sys::Function, wasm_bindgen, web_sys::HtmlCanvasElement};
}

/// Makes a [`View`] the one that this wasm file plays. Use it once in a crate.
#[macro_export]
macro_rules! export {
    ($view:ty) => {
        const _: () = {
            use bindgen::{JsValue, prelude::wasm_bindgen};
            use $crate::exported::{Function, HtmlCanvasElement, Session, wasm_bindgen as bindgen};

            #[wasm_bindgen(wasm_bindgen = bindgen)]
            pub fn about(lang: &str) -> Result<JsValue, JsValue> {
                $crate::exported::about::<$view>(lang)
            }

            #[wasm_bindgen(wasm_bindgen = bindgen)]
            pub fn draw_level(level: JsValue, canvas: HtmlCanvasElement) {
                $crate::exported::draw_level::<$view>(level, canvas);
            }

            #[wasm_bindgen(wasm_bindgen = bindgen)]
            pub fn start(
                options: JsValue,
                canvas: HtmlCanvasElement,
                listener: Function,
            ) -> Result<Session, JsValue> {
                $crate::exported::start::<$view>(options, canvas, listener)
            }
        };
    };
}
