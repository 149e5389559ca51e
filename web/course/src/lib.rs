//! Course import for the page. `Importer` in `www/wasm.d.ts` is its contract.

use serde::Serialize;
use warpback_course::{Lang, import};
use wasm_bindgen::prelude::*;

#[derive(Serialize)]
struct Answer {
    source: Option<Vec<u8>>,
    message: String,
}

/// Reads a file, and returns the answer and then the PNG that marks a fault.
#[wasm_bindgen]
pub fn read(file: &[u8], lang: &str) -> Result<Vec<JsValue>, JsValue> {
    let lang = if lang == "ja" { Lang::Japanese } else { Lang::English };
    let (source, message, picture) = match import(file) {
        Ok(imported) => (Some(imported.source.clone()), imported.summary(lang), None),
        Err(refusal) => (None, refusal.message(lang), refusal.preview()),
    };
    Ok(vec![serde_wasm_bindgen::to_value(&Answer { source, message })?, picture.into()])
}
