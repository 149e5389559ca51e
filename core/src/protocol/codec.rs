//! Turns values into bytes and back.

use super::{CloseCode, Fault};
use serde::{Serialize, de::DeserializeOwned};

/// Encodes a value.
pub fn encode<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    let mut bytes = Vec::new();
    append(&mut bytes, value);
    bytes
}

/// Encodes a value onto the end of `out`.
pub fn append<T: Serialize + ?Sized>(out: &mut Vec<u8>, value: &T) {
    let Ok(longer) = postcard::to_extend(value, std::mem::take(out)) else {
        panic!("give a game's types plain serde derives: no flatten, and no sequences of unknown length")
    };
    *out = longer;
}

/// Decodes a value from the front of `bytes`, and leaves the rest there.
pub fn take<T: DeserializeOwned>(bytes: &mut &[u8]) -> postcard::Result<T> {
    let (value, rest) = postcard::take_from_bytes(bytes)?;
    *bytes = rest;
    Ok(value)
}

/// Decodes a message that must hold one value and nothing more.
pub fn decode_exactly<T: DeserializeOwned>(mut bytes: &[u8]) -> Result<T, Fault> {
    let value = take(&mut bytes).ok().filter(|_| bytes.is_empty());
    value.ok_or(Fault(CloseCode::Malformed, "a message could not be decoded"))
}
