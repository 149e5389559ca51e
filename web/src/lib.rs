//! The page's side of a game, in wasm. Implement [`View`] and [`export!`] it; the frame loop, the socket,
//! offline play, controls and the warp cue come with it.
//!
//! `use warpback_web::prelude::*;` brings in what a small game needs, for its rules too.

mod area;
mod card;
mod characters;
mod check;
mod colour;
mod connection;
mod controls;
mod figure;
mod format;
mod gamepads;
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

pub use area::Area;
pub use card::Card;
pub use colour::Colour;
pub use controls::Controls;
pub use format::{format_tenths, format_time};
#[cfg(feature = "gl")]
pub use gl::{Backdrop, Camera, Frame, Gl, Mesh, Quads, Shader, Sky};
pub use particles::Particles;
pub use pen::{Paint, Pen};
pub use scene::Scene;
pub use shake::Shake;
pub use sound::{Sound, Tone};
pub use sprite::Sprite;
pub use view::{GameOver, HudPart, Lang, Text, View};

/// What a [`Mirror`](warpback_core::Mirror) or [`Turns`](warpback_core::Turns) game and its view usually need.
pub mod prelude {
    pub use crate::{Colour, Controls, GameOver, Lang, Pen, Scene, Sound, Text, Tone, View, export};
    pub use warpback_core::{
        Dice, Game, Mirror, Place, Seat, Seats, Setup, Standing, Stick, Tick, TurnTaking, Turns,
        math::{self, Vec2},
    };
}

/// A smaller download than the standard one.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[doc(hidden)]
pub mod exported {
    pub use crate::{
        check::check,
        session::{Session, about, draw_level, start},
    };
    pub use {js_sys::Function, wasm_bindgen, web_sys::HtmlCanvasElement};
}

/// Makes a [`View`] the one that this wasm file plays. Use it once in a crate.
///
/// The build fails, and says what to change, if a constant of the view or of its game cannot work.
#[macro_export]
macro_rules! export {
    ($view:ty) => {
        const _: () = {
            use bindgen::{JsValue, prelude::wasm_bindgen};
            use $crate::exported::{Function, HtmlCanvasElement, Session, wasm_bindgen as bindgen};

            $crate::exported::check::<$view>();

            #[wasm_bindgen(wasm_bindgen = bindgen)]
            pub fn about(lang: &str) -> Result<JsValue, JsValue> {
                $crate::exported::about::<$view>(lang)
            }

            #[wasm_bindgen(wasm_bindgen = bindgen)]
            pub fn format_score(score: f64) -> String {
                <$view as $crate::View>::format_score(score)
            }

            #[wasm_bindgen(wasm_bindgen = bindgen)]
            pub fn format_time(seconds: f64) -> String {
                $crate::format_time(seconds)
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
