//! Fails the build of a view whose constants cannot work.

use crate::{View, controls::MAX_BUTTONS};

/// Panics, with a message that says what to change, if a constant of `V` or of its game cannot work. `export!` calls it
/// at compile time, where there are no iterators, so it walks the slices by pattern.
pub const fn check<V: View>() {
    warpback_core::driver::check::<V::Game>();
    assert!(V::BUTTONS.len() <= MAX_BUTTONS, "give View::BUTTONS at most 16 buttons");
    assert!(!(V::LOOKS && V::POINTS), "set View::LOOKS or View::POINTS, not both");
    assert!(!(V::AIMS && (V::LOOKS || V::POINTS)), "set View::AIMS without View::LOOKS and View::POINTS");
    let mut buttons = V::BUTTONS;
    while let [button, later_buttons @ ..] = buttons {
        let mut codes = *button;
        while let [code, later_codes @ ..] = codes {
            assert!(
                matches!(code.as_bytes(), [b'A'..=b'Z', _, ..])
                    && !matches!(code.as_bytes(), b"Shift" | b"Spacebar" | b"Return" | b"Esc"),
                "name keys in View::BUTTONS as KeyboardEvent.code does: KeyE, Digit1, Space, Enter, ShiftLeft"
            );
            codes = later_codes;
        }
        buttons = later_buttons;
    }
}
