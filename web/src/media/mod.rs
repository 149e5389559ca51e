//! Pictures and sounds from a game's `assets/` folder.
//!
//! The wasm holds only their names. The build finds the files that the macros have named, the site serves them, and
//! `www/media/library.js` has loaded them by the time that the view is first called.

mod check;
mod image;
mod sample;

pub use check::{is_picture, is_plain_name, is_sound};
pub use image::{Image, Sheet};
pub use sample::Sample;

use crate::sound::Speaker;
use wasm_bindgen::prelude::*;
use web_sys::ImageBitmap;

// `media` is the library, which the loader in `relay/build/src/bindings.rs` is handed.
#[wasm_bindgen(js_namespace = media)]
extern "C" {
    fn image(name: &str) -> Option<ImageBitmap>;
    fn play(speaker: &Speaker, name: &str, volume: f32, pitch: f32, pan: f32);
    fn music(speaker: &Speaker, name: &str, volume: f32);
}

/// Names a picture in the crate's `assets/` folder, and gives an [`Image`]: `const HERO: Image = image!("hero.png");`.
///
/// It may be a PNG, JPEG, GIF or WebP file of up to 16 MiB. The build fails if it is missing or is none of those.
#[macro_export]
macro_rules! image {
    ($name:literal) => {{
        $crate::check_asset!($name, is_picture, "a whole PNG, JPEG, GIF or WebP file");
        $crate::Image::named($name)
    }};
}

/// Names a sound in the crate's `assets/` folder, and gives a [`Sample`]: `const SHOT: Sample = sample!("shot.wav");`.
///
/// It may be a WAV, MP3, Ogg, FLAC or M4A file of up to 16 MiB. The build fails if it is missing or is none of those.
#[macro_export]
macro_rules! sample {
    ($name:literal) => {{
        $crate::check_asset!($name, is_sound, "a WAV, MP3, Ogg, FLAC or M4A file");
        $crate::Sample::named($name)
    }};
}

/// The bytes are used only while compiling, so they do not end up in the wasm.
#[doc(hidden)]
#[macro_export]
macro_rules! check_asset {
    ($name:literal, $is_fit:ident, $kinds:literal) => {
        const _: () = {
            assert!(
                $crate::exported::is_plain_name($name),
                "name an asset by its path inside assets/, with / between folders and no . or .."
            );
            let bytes = include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/", $name));
            assert!(bytes.len() <= 16 << 20, concat!("assets/", $name, " is over 16 MiB"));
            assert!($crate::exported::$is_fit(bytes), concat!("assets/", $name, " is not ", $kinds));
        };
    };
}
