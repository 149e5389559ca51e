//! Reads every connected gamepad as if they were one.

use warpback_core::math::Vec2;
use wasm_bindgen::JsCast;
use web_sys::{Gamepad, GamepadButton, GamepadMappingType, Window};

/// Only the axes of the two sticks are read.
const AXES: usize = 4;
/// Browsers number their gamepads from zero, and none offers more than this many.
const MAX_GAMEPADS: usize = 16;
/// An axis within this distance of a value counts as being at it.
const SLACK: f32 = 0.15;
/// An axis that stays centred for this many frames is taken to be a stick. A trigger passes through the centre more
/// quickly.
const FRAMES_AT_CENTRE: u8 = 30;

/// The merged state of all the gamepads in one frame.
#[derive(Clone, Copy, Default)]
pub struct PadState {
    /// A bit for each button that is down.
    pub buttons: u32,
    pub left_stick: Vec2,
    pub right_stick: Vec2,
}

impl PadState {
    /// Whether a button is down, or the left stick is pushed further than a worn one rests.
    pub fn is_in_use(self) -> bool {
        self.buttons != 0 || self.left_stick.length_squared() > SLACK * SLACK
    }
}

#[derive(Default)]
pub struct Gamepads {
    /// The axes of gamepads whose layout the browser does not know, by the browser's index for each gamepad.
    unmapped: [[Axis; AXES]; MAX_GAMEPADS],
}

impl Gamepads {
    pub fn poll(&mut self, window: &Window) -> PadState {
        let mut state = PadState::default();
        // An iframe's permissions policy can forbid gamepads, and then this throws.
        let Ok(pads) = window.navigator().get_gamepads() else { return state };
        for (pad, axes) in pads.iter().zip(&mut self.unmapped) {
            if !pad.is_object() {
                *axes = Default::default();
                continue;
            }
            let pad: Gamepad = pad.unchecked_into();
            for (button, number) in pad.buttons().iter().zip(0..u32::BITS) {
                state.buttons |= u32::from(button.unchecked_into::<GamepadButton>().pressed()) << number;
            }
            let is_standard = pad.mapping() == GamepadMappingType::Standard;
            let mut read = |number: usize| {
                let value = pad.axes().get(number as u32).as_f64().unwrap_or(0.0) as f32;
                if is_standard { value } else { axes[number].read(value) }
            };
            state.left_stick += Vec2::new(read(0), read(1));
            state.right_stick += Vec2::new(read(2), read(3));
        }
        state
    }
}

/// An axis of a device with no standard mapping. It may be a trigger, a pedal or a throttle, which rests at one end.
#[derive(Default)]
struct Axis {
    /// The value at which the axis is taken to be at rest. It is the first value seen, or zero once the axis has proved
    /// to be a stick.
    rest: Option<f32>,
    frames_at_centre: u8,
}

impl Axis {
    /// Returns `value`, or zero while the axis is at rest. Call it once a frame.
    fn read(&mut self, value: f32) -> f32 {
        self.frames_at_centre = if value.abs() < SLACK { self.frames_at_centre.saturating_add(1) } else { 0 };
        if self.frames_at_centre == FRAMES_AT_CENTRE {
            self.rest = Some(0.0);
        }
        let rest = *self.rest.get_or_insert(value);
        if (value - rest).abs() < SLACK { 0.0 } else { value }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_axis_that_rests_at_one_end_gives_nothing_there() {
        let mut trigger = Axis::default();
        let values = [-1.0, -0.98, 0.0, 1.0, 0.0, -1.0];
        assert_eq!(values.map(|value| trigger.read(value)), [0.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
    }

    #[test]
    fn a_stick_that_was_first_seen_pushed_works_that_way_once_it_has_been_let_go() {
        let mut stick = Axis::default();
        assert_eq!(stick.read(-1.0), 0.0);
        for _ in 0..FRAMES_AT_CENTRE {
            stick.read(0.02);
        }
        assert_eq!(stick.read(-1.0), -1.0);
    }
}
