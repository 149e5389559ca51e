//! Makes up random values of a type that the kit knows only through serde.

use crate::{
    api::Dice,
    protocol::{encode, take},
};
use serde::{Serialize, de::DeserializeOwned};

const TRIES: usize = 20;
/// Random bytes are added after a value, in case the change makes it a longer variant that needs more fields.
const SPARE_BYTES: usize = 16;

/// Returns `value` with one byte of its encoding changed. In an input, that is one control.
pub fn mutate<T: Serialize + DeserializeOwned>(value: &T, dice: &mut Dice) -> Option<T> {
    let known = encode(value);
    (0..TRIES).find_map(|_| {
        let mut bytes = known.clone();
        if let Some(byte) = bytes.get_mut(dice.below(known.len() as u32) as usize) {
            *byte = any_byte(dice);
        }
        complete(bytes, dice)
    })
}

/// Returns any value of the type, unless random bytes keep failing to decode.
pub fn arbitrary<T: DeserializeOwned>(dice: &mut Dice) -> Option<T> {
    (0..TRIES).find_map(|_| complete(Vec::new(), dice))
}

fn complete<T: DeserializeOwned>(mut bytes: Vec<u8>, dice: &mut Dice) -> Option<T> {
    bytes.extend((0..SPARE_BYTES).map(|_| any_byte(dice)));
    take(&mut &bytes[..]).ok()
}

/// Returns a byte that is small more often than not, as flags and variants are.
fn any_byte(dice: &mut Dice) -> u8 {
    let bound = [2, 8, 32, 256, 256][dice.below(5) as usize];
    dice.below(bound) as u8
}
