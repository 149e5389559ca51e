//! Keyboard, touch, mouse and gamepad, as one stick and some buttons.

use crate::{Area, gamepads::PadState};
use warpback_core::{Stick, math::Vec2};

/// Keys go by position, so these are the same keys on AZERTY and with Caps Lock or an IME on.
const STICK_KEYS: [(&str, Vec2); 8] = [
    ("ArrowUp", Vec2::NEG_Y),
    ("ArrowDown", Vec2::Y),
    ("ArrowLeft", Vec2::NEG_X),
    ("ArrowRight", Vec2::X),
    ("KeyW", Vec2::NEG_Y),
    ("KeyS", Vec2::Y),
    ("KeyA", Vec2::NEG_X),
    ("KeyD", Vec2::X),
];

const LOOK_KEYS: [(&str, Vec2); 4] =
    [("KeyI", Vec2::NEG_Y), ("KeyK", Vec2::Y), ("KeyJ", Vec2::NEG_X), ("KeyL", Vec2::X)];
/// Radians a second, for those keys and for a right stick at full tilt.
const KEY_TURN: f32 = 1.6;
const PAD_TURN: f32 = 3.2;
const PAD_DEAD_ZONE: f32 = 0.15;

/// Numbers in the standard gamepad mapping. The d-pad runs up, down, left, right from its first.
const PAD_RIGHT_TRIGGER: u32 = 7;
const PAD_START: u32 = 9;
const PAD_D_PAD: u32 = 12;
pub const MAX_BUTTONS: usize = 16;

/// What is down, and what has been down since the last tick, so that a short tap counts once.
#[derive(Default)]
struct Latch<T> {
    held: Vec<T>,
    tapped: Vec<T>,
}

impl<T: Copy + PartialEq> Latch<T> {
    fn set(&mut self, which: T, down: bool) {
        if down && !self.held.contains(&which) {
            self.tapped.retain(|tapped| *tapped != which);
            self.tapped.push(which);
        }
        self.held.retain(|held| *held != which);
        self.held.extend(down.then_some(which));
    }

    fn is_down(&self, which: T) -> bool {
        self.held.contains(&which) || self.tapped.contains(&which)
    }
}

/// The player's controls during one tick.
#[derive(Default)]
pub struct Controls {
    button_keys: &'static [&'static [&'static str]],
    looks: bool,
    keys: Latch<&'static str>,
    touch_buttons: Latch<usize>,
    pad_buttons: u32,
    /// A bit for each button that was down in the last tick.
    were_down: u32,
    touch_tilt: Vec2,
    pad_tilt: Vec2,
    /// The analogue stick as the rules see it, and the tick at which that last changed.
    analogue: (Stick, u32),
    /// The mouse while it is the device in use: where it is, and the same as `analogue` for its direction.
    pointer: Option<Vec2>,
    aim: (Stick, u32),
    aim_in_play_area: (Stick, u32),
    click: Latch<()>,
    /// Where, and whether it is of the second kind.
    tap: Option<(Vec2, bool)>,
    /// These two are as they were last drawn, which is what a tap or the mouse was aimed at.
    pub(crate) screen: Vec2,
    pub(crate) play_area: Area,
    turn: Vec2,
    pad_turn: Vec2,
}

impl Controls {
    /// Keys, d-pad, thumb or stick, whichever is in use. An analogue one changes at most 20 times a second.
    pub fn stick(&self) -> Stick {
        match self.arrows() {
            Vec2::ZERO => self.analogue.0,
            tilt => Stick::new(tilt),
        }
    }

    /// The arrows and WASD alone: -1, 0 or 1 on each axis, y downwards.
    pub fn arrows(&self) -> Vec2 {
        let keys = STICK_KEYS.iter().filter(|(code, _)| self.keys.is_down(code)).map(|(_, way)| *way);
        keys.sum::<Vec2>().clamp(Vec2::NEG_ONE, Vec2::ONE)
    }

    /// The way from the canvas's centre to the mouse. It rests from any other steering until the mouse moves again.
    pub fn aim(&self) -> Stick {
        self.aim.0
    }

    /// The same as [`aim`](Self::aim), from the centre of the [play area](crate::Pen::play_area).
    pub fn aim_in_play_area(&self) -> Stick {
        self.aim_in_play_area.0
    }

    /// Whether a mouse button is down.
    pub fn click(&self) -> bool {
        self.click.is_down(())
    }

    /// In a view that [looks](crate::View::LOOKS) or [points](crate::View::POINTS): where the canvas was just
    /// clicked or tapped, in the pen's pixels.
    pub fn tap(&self) -> Option<Vec2> {
        self.tap.filter(|(_, is_second)| !is_second).map(|(at, _)| at)
    }

    /// The same in the units of [`Pen::field`](crate::Pen::field), given the same `reach`.
    pub fn tap_on_field(&self, reach: Vec2) -> Option<Vec2> {
        self.tap().map(|at| (at - self.play_area.centre()) / crate::figure::zoom(self.play_area, reach))
    }

    /// The same as [`tap`](Self::tap), for the right button or a long press.
    pub fn second_tap(&self) -> Option<Vec2> {
        self.tap.filter(|(_, is_second)| *is_second).map(|(at, _)| at)
    }

    /// The mouse, in pixels from the canvas's centre, while it is the device in use.
    pub fn pointer(&self) -> Option<Vec2> {
        self.pointer
    }

    /// Whether one of [`View::BUTTONS`](crate::View::BUTTONS) is down, on any device. False if there is no such button.
    pub fn button(&self, index: usize) -> bool {
        let Some(codes) = self.button_keys.get(index).filter(|_| index < MAX_BUTTONS) else { return false };
        let pad_bit = |code: &&str| 1_u32.checked_shl(code.strip_prefix("Pad")?.parse().ok()?);
        let pad_mask = match self.button_keys.iter().copied().flatten().find_map(pad_bit) {
            Some(_) => codes.iter().filter_map(pad_bit).fold(0, |mask, bit| mask | bit),
            None => 1 << index | u32::from(index == 0) << PAD_RIGHT_TRIGGER,
        };
        codes.iter().any(|code| self.keys.is_down(code))
            || self.touch_buttons.is_down(index)
            || self.pad_buttons & pad_mask != 0
    }

    /// Whether it has gone down since the last tick. In real time send [`button`](Self::button) instead, and find the
    /// press in the rules: an input that lasts one tick is lost if it comes late, unless `Game::merge_late` keeps it.
    pub fn pressed(&self, index: usize) -> bool {
        self.button(index) && self.were_down >> index & 1 == 0
    }

    pub(crate) fn new(button_keys: &'static [&'static [&'static str]], looks: bool) -> Self {
        Self { button_keys, looks, ..Self::default() }
    }

    /// Returns false for a key that is not the game's.
    pub(crate) fn set_key(&mut self, code: &str, down: bool) -> bool {
        let steering = STICK_KEYS.iter().chain(LOOK_KEYS.iter().filter(|_| self.looks));
        let mut known = steering.map(|(code, _)| code).chain(self.button_keys.iter().copied().flatten());
        known.find(|known| **known == code).map(|code| self.keys.set(code, down)).is_some()
    }

    pub(crate) fn set_touch_button(&mut self, index: usize, down: bool) {
        self.touch_buttons.set(index.min(MAX_BUTTONS), down);
    }

    pub(crate) fn set_touch_stick(&mut self, tilt: Vec2) {
        self.touch_tilt = tilt;
    }

    pub(crate) fn set_pointer(&mut self, from_centre: Vec2, down: bool) {
        self.pointer = Some(from_centre);
        self.click.set((), down);
    }

    pub(crate) fn set_tap(&mut self, at: Vec2, is_second: bool) {
        self.tap = Some((at, is_second));
    }

    pub(crate) fn add_turn(&mut self, radians: Vec2) {
        self.turn += if radians.is_finite() { radians } else { Vec2::ZERO };
    }

    /// How far the view turns in a frame of this length.
    pub(crate) fn take_turn(&mut self, seconds: f32) -> Vec2 {
        let keys: Vec2 =
            LOOK_KEYS.iter().filter(|(code, _)| self.keys.is_down(code)).map(|(_, way)| *way).sum();
        // Squared, so that a small tilt aims finely.
        let pad = self.pad_turn * (self.pad_turn.length() - PAD_DEAD_ZONE).clamp(0.0, 1.0);
        std::mem::take(&mut self.turn) + (keys * KEY_TURN + pad * PAD_TURN) * seconds
    }

    pub(crate) fn release(&mut self) {
        *self = Self {
            screen: self.screen,
            play_area: self.play_area,
            ..Self::new(self.button_keys, self.looks)
        };
    }

    /// Returns true if a button that means "again" has just gone down.
    pub(crate) fn set_gamepads(&mut self, pads: PadState) -> bool {
        let before = std::mem::replace(&mut self.pad_buttons, pads.buttons);
        (self.pad_tilt, self.pad_turn) = (pads.left_stick, pads.right_stick);
        for (number, (_, way)) in (PAD_D_PAD..).zip(&STICK_KEYS[..4]) {
            self.pad_tilt += *way * (self.pad_buttons >> number & 1) as f32;
        }
        self.pad_buttons & !before & (1 | 1 << PAD_START) != 0
    }

    /// Lets `read` see the controls for `tick`, and then forgets the taps that it saw.
    pub(crate) fn sample<T>(&mut self, tick: u32, ticks_per_batch: u32, read: impl FnOnce(&Self) -> T) -> T {
        let follow = |held: &mut (Stick, u32), tilt: Vec2| {
            let stick = Stick::new(tilt);
            if stick != held.0 && tick.abs_diff(held.1) >= ticks_per_batch {
                *held = (stick, tick);
            }
        };
        follow(&mut self.analogue, self.touch_tilt + self.pad_tilt);
        if self.stick() != Stick::default() {
            self.pointer = None;
        }
        follow(&mut self.aim, self.pointer.unwrap_or_default().normalize_or_zero());
        let in_play_area = self.pointer.map(|at| at + self.screen / 2.0 - self.play_area.centre());
        follow(&mut self.aim_in_play_area, in_play_area.unwrap_or_default().normalize_or_zero());
        let input = read(self);
        self.were_down = (0..MAX_BUTTONS).map(|index| u32::from(self.button(index)) << index).sum();
        self.keys.tapped.clear();
        self.touch_buttons.tapped.clear();
        self.click.tapped.clear();
        self.tap = None;
        input
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(controls: &mut Controls, tick: u32) -> (Stick, bool) {
        controls.sample(tick, 3, |controls| (controls.stick(), controls.button(0)))
    }

    #[test]
    fn a_tap_shorter_than_a_tick_counts_once() {
        let mut controls = Controls::new(&[&["Space"]], false);
        for code in ["Space", "KeyD"] {
            assert!(controls.set_key(code, true) && controls.set_key(code, false));
        }
        assert_eq!(sample(&mut controls, 1), (Stick::new(Vec2::X), true));
        assert_eq!(sample(&mut controls, 2), (Stick::default(), false));
        assert!(!controls.set_key("Tab", true));
    }

    #[test]
    fn a_tap_on_a_field_is_measured_from_the_middle_of_the_play_area() {
        let mut controls = Controls::new(&[], false);
        controls.play_area = Area { corner: Vec2::new(0.0, 100.0), size: Vec2::new(400.0, 200.0) };
        controls.release();
        controls.set_tap(Vec2::new(288.0, 200.0), false);
        assert_eq!(controls.tap_on_field(Vec2::ONE), Some(Vec2::X));
    }

    #[test]
    fn a_held_button_is_pressed_once() {
        let mut controls = Controls::new(&[&["Space"]], false);
        let presses = [true, true, false, true].map(|down| {
            controls.set_key("Space", down);
            controls.sample(0, 1, |controls| controls.pressed(0))
        });
        assert_eq!(presses, [true, false, false, true]);
    }

    #[test]
    fn a_game_that_names_gamepad_buttons_gets_those_alone() {
        let mut controls = Controls::new(&[&["Space", "Pad0"], &["Pad7"], &["Digit1"]], true);
        controls.pad_buttons = 1 << 7 | 1 << 2;
        assert_eq!([0, 1, 2].map(|button| controls.button(button)), [false, true, false]);
    }

    #[test]
    fn an_analogue_stick_answers_at_once_and_changes_twenty_times_a_second() {
        let mut controls = Controls::new(&[], false);
        let mut sticks: Vec<Stick> = (10..70)
            .map(|tick| {
                controls.set_touch_stick(Vec2::from_angle(tick as f32 * 0.1));
                sample(&mut controls, tick).0
            })
            .collect();
        assert_eq!(sticks[0], Stick::new(Vec2::from_angle(1.0)));
        sticks.dedup();
        assert_eq!(sticks.len(), 20);
    }
}
