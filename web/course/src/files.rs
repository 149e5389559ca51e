//! Reads a player's file.

use crate::lang_of;
use serde::Serialize;
use warpback_core::math::Vec2;
use warpback_course::{Imported, Refusal};
use wasm_bindgen::prelude::*;

/// The type `Reading` in `www/wasm.d.ts`.
#[derive(Serialize)]
struct Reading {
    source: Option<Vec<u8>>,
    message: String,
    choices: Vec<Vec2>,
    corners: Option<[Vec2; 2]>,
}

/// Whether the file needs the module that has `read_svg`.
#[cfg(feature = "files")]
#[wasm_bindgen]
pub fn is_svg(file: &[u8]) -> bool {
    warpback_course::is_svg(file)
}

/// Imports a course from the bytes of a file. `x` and `y` are the point at which the player has tapped the road.
#[cfg(feature = "files")]
#[wasm_bindgen]
pub fn read(file: &[u8], lang: &str, x: Option<f32>, y: Option<f32>) -> Result<Vec<JsValue>, JsValue> {
    answer(warpback_course::import_unless_svg(file, x.zip(y).map(Vec2::from)), lang)
}

/// Does the same as `read`, for an SVG.
#[cfg(feature = "svg")]
#[wasm_bindgen]
pub fn read_svg(file: &[u8], lang: &str, x: Option<f32>, y: Option<f32>) -> Result<Vec<JsValue>, JsValue> {
    answer(warpback_course::import_svg(file, x.zip(y).map(Vec2::from)), lang)
}

/// Returns a `Reading`, and a PNG that marks where a refused file is at fault.
fn answer(result: Result<Imported, Refusal>, lang: &str) -> Result<Vec<JsValue>, JsValue> {
    let (reading, preview) = match result {
        Ok(imported) => {
            let message = imported.summary(lang_of(lang));
            (Reading { source: Some(imported.source), message, choices: Vec::new(), corners: None }, None)
        }
        Err(refusal) => {
            let (message, choices) = (refusal.message(lang_of(lang)), refusal.choices().to_vec());
            (
                Reading { source: None, message, choices, corners: refusal.preview_corners() },
                refusal.preview(),
            )
        }
    };
    Ok(vec![serde_wasm_bindgen::to_value(&reading)?, preview.into()])
}
