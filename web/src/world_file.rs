//! Writes an offline world as a file and reads it again, in the format that a relay exports and imports. In a game without
//! worlds these do nothing, so they add nothing to its download.

use crate::to_js::serialize;
use warpback_core::{
    Game, Part, Setup,
    driver::{WorldFile, WorldFileError},
};
use wasm_bindgen::JsValue;

/// See `write_world` in `www/wasm.d.ts`.
pub fn write_world<G: Game>(name: String, parts: JsValue) -> Option<Vec<u8>> {
    let parts: Vec<Part> = if G::LASTS { serde_wasm_bindgen::from_value(parts).ok()? } else { return None };
    Some(WorldFile { game: G::NAME.into(), name, owner: None, is_locked: false, parts }.encode())
}

/// See `read_world` in `www/wasm.d.ts`.
pub fn read_world<G: Game>(bytes: &[u8]) -> Result<JsValue, JsValue> {
    if !G::LASTS {
        return Err(JsValue::NULL);
    }
    let world = WorldFile::decode(bytes).map_err(|error| match error {
        WorldFileError::NotAWorld => "not_a_world",
        WorldFileError::Newer(_) => "newer",
        WorldFileError::TooLarge => "too_large",
        WorldFileError::Damaged => "damaged",
    })?;
    if world.game != G::NAME {
        return Err("other_game".into());
    }
    G::new(&Setup::new(G::SEATS.usual(), 0)).restore(&world.parts).map_err(|_| "refused")?;
    serialize(&(world.name, world.parts))
}
