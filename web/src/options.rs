//! What the page's script starts a session with: `StartOptions` in `www/wasm.d.ts`.

use js_sys::Reflect;
use warpback_core::{
    Game,
    driver::{JoinRequest, LevelSpec},
};
use wasm_bindgen::JsValue;

/// Read field by field: serde's error messages would bring float formatting, a tenth of a small game's download.
pub struct Options(pub JsValue);

impl Options {
    pub fn get(&self, field: &str) -> JsValue {
        Reflect::get(&self.0, &field.into()).unwrap_or_default()
    }

    pub fn text(&self, field: &str) -> Option<String> {
        self.get(field).as_string()
    }

    pub fn flag(&self, field: &str) -> bool {
        self.get(field).is_truthy()
    }

    pub fn request<G: Game>(&self) -> JoinRequest {
        JoinRequest {
            room: self.text("room"),
            seats: self.get("seats").as_f64().map(|seats| seats as u16),
            name: self.text("name").unwrap_or_default(),
            spectate: self.flag("spectate"),
            opens_private: self.flag("private"),
            turn_seconds: self.get("turn_seconds").as_f64().map(|seconds| seconds as u8),
            token: self.text("token"),
            key: self.text("key"),
            level: plan_from_js::<G>(self.get("level")),
            chooses_level: self.flag("chooses_level"),
            ..JoinRequest::default()
        }
    }
}

pub fn plan_from_js<G: Game>(level: JsValue) -> Option<LevelSpec> {
    G::HAS_LEVELS.then(|| serde_wasm_bindgen::from_value(level).ok())?
}
