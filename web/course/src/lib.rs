//! The race course importer for the page. It is a wasm file of its own, so that only a player who imports a course
//! downloads it. `Importer` in `www/wasm.d.ts` is its contract.

use serde::Serialize;
use warpback_course::{Lang, import};
use wasm_bindgen::prelude::*;

#[derive(Serialize)]
struct ImportResult {
    /// The course as a level's source, or `None` if the file was refused.
    source: Option<Vec<u8>>,
    /// A summary of the course, or the reason why the file was refused.
    message: String,
}

/// Imports a course from the bytes of a player's file. `lang` is the message's language: `"ja"`, or else English.
///
/// Returns two values. The first is `{ source, message }`. The second is a PNG that marks where a refused course is at
/// fault, or `undefined` if there is none to show.
#[wasm_bindgen]
pub fn read(file: &[u8], lang: &str) -> Result<Vec<JsValue>, JsValue> {
    let lang = if lang == "ja" { Lang::Japanese } else { Lang::English };
    let (source, message, preview) = match import(file) {
        Ok(imported) => (Some(imported.source.clone()), imported.summary(lang), None),
        Err(refusal) => (None, refusal.message(lang), refusal.preview()),
    };
    Ok(vec![serde_wasm_bindgen::to_value(&ImportResult { source, message })?, preview.into()])
}
