//! Makes a course of the drawing pad's strokes, and saves a course as a file.

use crate::lang_of;
use serde::Serialize;
use warpback_core::math::Vec2;
use warpback_course::PAD_SIDE;
use wasm_bindgen::prelude::*;

/// The type `Sketch` in `www/wasm.d.ts`.
#[derive(Serialize)]
struct Sketch {
    source: Option<Vec<u8>>,
    message: String,
    road: Vec<[f32; 3]>,
    marks: Vec<Vec2>,
    is_unfinished: bool,
}

/// Closes and smooths strokes into a road. All lengths, in and out, are shares of the pad's longer side.
#[wasm_bindgen]
pub fn draw(strokes: JsValue, lang: &str) -> Result<JsValue, JsValue> {
    let mut strokes: Vec<Vec<Vec2>> = serde_wasm_bindgen::from_value(strokes)?;
    strokes.iter_mut().flatten().for_each(|at| *at *= PAD_SIDE);
    let drawn = warpback_course::draw(&strokes, lang_of(lang));
    let sketch = Sketch {
        source: drawn.course.map(|course| course.source),
        message: drawn.message,
        road: drawn.road.iter().map(|(at, width)| (at.extend(*width) / PAD_SIDE).to_array()).collect(),
        marks: drawn.marks.iter().map(|at| at / PAD_SIDE).collect(),
        is_unfinished: drawn.is_unfinished,
    };
    Ok(serde_wasm_bindgen::to_value(&sketch)?)
}

/// Returns a PNG that is read as this very course, or nothing if the source is not a course's.
#[wasm_bindgen]
pub fn save(source: &[u8]) -> Option<Vec<u8>> {
    warpback_course::save(source)
}
