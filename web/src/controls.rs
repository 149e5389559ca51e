//! Merges keyboard, touch, mouse and gamepad input into one stick and a set of buttons.

use crate::{Area, gamepads::PadState, space::Space};
use std::cell::Cell;
use warpback_core::{Stick, math::Vec2};

/// Key codes name positions, so these are the same physical keys on AZERTY, and with Caps Lock or an IME on.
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
/// How fast the look keys turn the camera, in radians a second.
const KEY_LOOK_RATE: f32 = 1.6;
/// How fast a gamepad's right stick turns the camera at full tilt, in radians a second.
const PAD_LOOK_RATE: f32 = 3.2;
const PAD_DEAD_ZONE: f32 = 0.15;
/// This is wider, because a game may fire for as long as the second stick is pushed.
const SECOND_STICK_DEAD_ZONE: f32 = 0.25;

/// These three are button numbers in the standard gamepad mapping. The d-pad has four in a row: up, down, left and
/// right.
const PAD_RIGHT_TRIGGER: u32 = 7;
const PAD_START: u32 = 9;
const PAD_D_PAD: u32 = 12;
pub const MAX_BUTTONS: usize = 16;

/// Records which buttons are held, and which have gone down since the last tick, so that a press shorter than a tick
/// still counts once.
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
        if down {
            self.held.push(which);
        }
    }

    fn is_down(&self, which: T) -> bool {
        self.held.contains(&which) || self.tapped.contains(&which)
    }
}

/// An analogue direction that changes at most once in each send interval, because every change costs bytes.
#[derive(Clone, Copy, Default)]
struct ThrottledStick {
    stick: Stick,
    /// The tick at which `stick` last changed.
    changed_at: u32,
}

impl ThrottledStick {
    fn follow(&mut self, tilt: Vec2, tick: u32, ticks_per_batch: u32) {
        let stick = Stick::new(tilt);
        if stick != self.stick && tick.abs_diff(self.changed_at) >= ticks_per_batch {
            *self = Self { stick, changed_at: tick };
        }
    }
}

/// The state of the player's input devices during one tick, which [`View::input`](crate::View::input) turns into the
/// game's input. Keyboard, mouse, touch screen and gamepads are merged.
///
/// A press of a key, a mouse button or a touch button that is shorter than a tick still counts as held for one tick. In
/// every direction and position, x is to the right and y is downwards.
#[derive(Default)]
#[doc(alias("input", "keyboard", "gamepad"))]
pub struct Controls {
    button_keys: &'static [&'static [&'static str]],
    /// Whether I, J, K and L are the game's, to look or to aim with.
    has_look_keys: bool,
    keys: Latch<&'static str>,
    touch_buttons: Latch<usize>,
    pad_buttons: u32,
    /// A bit for each button that was down in the last tick.
    were_down: u32,
    touch_tilt: Vec2,
    pad_tilt: Vec2,
    /// The sum of the touch stick and the gamepads' left sticks and d-pads.
    analogue: ThrottledStick,
    /// The mouse's position in CSS pixels from the canvas's centre, while the mouse is the device in use.
    pointer: Option<Vec2>,
    /// The same position, which steering does not clear.
    cursor: Option<Vec2>,
    touch_aim_tilt: Vec2,
    /// These two are throttled when they are read, so that a game which does not aim does not download that.
    second_stick: Cell<ThrottledStick>,
    aim_in_world: Cell<ThrottledStick>,
    /// The tick that is being sampled, and the ticks in a send interval.
    timing: (u32, u32),
    aim: ThrottledStick,
    aim_in_play_area: ThrottledStick,
    click: Latch<()>,
    /// Where the canvas was tapped since the last tick, and whether that was a secondary tap.
    tap: Option<(Vec2, bool)>,
    /// The canvas's size and the play area as they were last drawn, which is what a tap or the mouse was aimed at.
    pub(crate) screen: Vec2,
    pub(crate) play_area: Area,
    pub(crate) world: Option<Space>,
    /// The radians of mouse look and touch drag since the last frame.
    pending_look: Vec2,
    pad_look_tilt: Vec2,
}

impl Controls {
    /// Returns the direction of movement, from the arrow keys, WASD, the touch stick, or a gamepad's left stick or
    /// d-pad. The keys win while they give a direction. To save bandwidth, the other devices change it at most once in
    /// each send interval, so in a real-time game at most 20 times a second.
    #[doc(alias("joystick", "axis"))]
    pub fn stick(&self) -> Stick {
        match self.arrows() {
            Vec2::ZERO => self.analogue.stick,
            tilt => Stick::new(tilt),
        }
    }

    /// Returns the direction of the arrow keys and WASD alone. Each axis is -1, 0 or 1, with y downwards, so a diagonal
    /// is not normalised.
    pub fn arrows(&self) -> Vec2 {
        let keys =
            STICK_KEYS.iter().filter(|(code, _)| self.keys.is_down(code)).map(|(_, direction)| *direction);
        keys.sum::<Vec2>().clamp(Vec2::NEG_ONE, Vec2::ONE)
    }

    /// Returns the direction from the canvas's centre to the mouse, at full strength. It is at rest while there is no
    /// [`pointer`](Self::pointer), and changes at most once in each send interval.
    pub fn aim(&self) -> Stick {
        self.aim.stick
    }

    /// Returns the direction to the mouse as [`aim`](Self::aim) does, but from the centre of the [play
    /// area](crate::Pen::play_area).
    pub fn aim_in_play_area(&self) -> Stick {
        self.aim_in_play_area.stick
    }

    /// Returns the direction of the second stick, as it looks on screen. That is a gamepad's right stick or, in a view that
    /// sets [`AIMS`](crate::View::AIMS), a thumb on the right half of a touch screen or the keys I, J, K and L. It changes
    /// at most once in each send interval.
    #[doc(alias("right stick", "twin stick"))]
    pub fn second_stick(&self) -> Stick {
        self.throttled(&self.second_stick, self.second_tilt())
    }

    /// Returns the direction in the game's world in which the player aims from `origin`, at full strength. That is the way
    /// of the [second stick](Self::second_stick) while it is pushed, and otherwise the way to the
    /// [pointer](Self::pointer_in_world). It is at rest if there is neither, and changes at most once in each send interval.
    pub fn aim_from(&self, origin: Vec2) -> Stick {
        let direction = match self.second_tilt() {
            Vec2::ZERO => self.pointer_in_world().map_or(Vec2::ZERO, |at| at - origin),
            tilt => self.world.map_or(tilt, |world| world.direction_of(tilt)),
        };
        self.throttled(&self.aim_in_world, direction.normalize_or_zero())
    }

    /// Returns the mouse's position, in CSS pixels from the canvas's top left corner. Unlike the
    /// [`pointer`](Self::pointer), it stays while the player steers. It is `None` until the mouse moves over the canvas,
    /// and from when the player uses the second stick until it moves again.
    pub fn cursor(&self) -> Option<Vec2> {
        self.cursor.map(|at| at + self.screen / 2.0)
    }

    /// Returns the point of the game's world that is under the [`cursor`](Self::cursor). The world is as the last frame
    /// drew it: see [`Pen::mark_world`](crate::Pen::mark_world).
    #[doc(alias("screen_to_world", "mouse position"))]
    pub fn pointer_in_world(&self) -> Option<Vec2> {
        self.in_world(self.cursor()?)
    }

    /// Returns the point of the game's world that the [`tap`](Self::tap) was on.
    pub fn tap_in_world(&self) -> Option<Vec2> {
        self.in_world(self.tap()?)
    }

    /// Whether the primary mouse button is held down on the canvas. A view that sets [`LOOKS`](crate::View::LOOKS) gets
    /// the mouse's buttons through [`BUTTONS`](crate::View::BUTTONS) instead.
    pub fn click(&self) -> bool {
        self.click.is_down(())
    }

    /// Returns where the canvas was clicked or tapped since the last tick, in CSS pixels from its top left corner. Each
    /// tap is given for one tick only. It is always `None` unless the view sets [`LOOKS`](crate::View::LOOKS) or
    /// [`POINTS`](crate::View::POINTS).
    pub fn tap(&self) -> Option<Vec2> {
        self.tap.filter(|(_, is_second)| !is_second).map(|(at, _)| at)
    }

    /// Returns the [`tap`](Self::tap) in the coordinates of [`Pen::field`](crate::Pen::field). Pass the same `reach` as
    /// the view draws with. The point may lie outside the field.
    pub fn tap_on_field(&self, reach: Vec2) -> Option<Vec2> {
        self.tap().map(|at| (at - self.play_area.centre()) / crate::default_art::zoom(self.play_area, reach))
    }

    /// Returns where the canvas was right-clicked or long-pressed since the last tick, in the same coordinates as
    /// [`tap`](Self::tap). It is always `None` unless the view sets [`POINTS`](crate::View::POINTS).
    #[doc(alias("right click", "long press"))]
    pub fn second_tap(&self) -> Option<Vec2> {
        self.tap.filter(|(_, is_second)| *is_second).map(|(at, _)| at)
    }

    /// Returns the mouse's position, in CSS pixels from the canvas's centre. It is `None` until the mouse moves over
    /// the canvas, and from when the player steers with the [`stick`](Self::stick) until the mouse moves again. It is
    /// always `None` in a view that sets [`LOOKS`](crate::View::LOOKS).
    #[doc(alias("mouse", "cursor"))]
    pub fn pointer(&self) -> Option<Vec2> {
        self.pointer
    }

    /// Whether the button at `index` in [`View::BUTTONS`](crate::View::BUTTONS) is held down, on any device. It is
    /// false if there is no such button.
    pub fn button(&self, index: usize) -> bool {
        let Some(codes) = self.button_keys.get(index).filter(|_| index < MAX_BUTTONS) else { return false };
        let pad_bit = |code: &&str| 1_u32.checked_shl(code.strip_prefix("Pad")?.parse().ok()?);
        let pad_mask = match self.button_keys.iter().copied().flatten().find_map(pad_bit) {
            Some(_) => codes.iter().filter_map(pad_bit).fold(0, |mask, bit| mask | bit),
            // The view names no gamepad buttons, so they go by number, and the right trigger is also button 0.
            None => 1 << index | u32::from(index == 0) << PAD_RIGHT_TRIGGER,
        };
        codes.iter().any(|code| self.keys.is_down(code))
            || self.touch_buttons.is_down(index)
            || self.pad_buttons & pad_mask != 0
    }

    /// Whether the button at `index` in [`View::BUTTONS`](crate::View::BUTTONS) has gone down since the last tick. It
    /// is true for one tick of each press.
    ///
    /// In a real-time game, send [`button`](Self::button) instead and detect the press in the rules. An input that
    /// lasts for one tick is lost if it reaches the relay late, unless
    /// [`Game::merge_late`](warpback_core::Game::merge_late) keeps it.
    #[doc(alias = "just_pressed")]
    pub fn pressed(&self, index: usize) -> bool {
        self.button(index) && self.were_down >> index & 1 == 0
    }

    fn in_world(&self, pixel: Vec2) -> Option<Vec2> {
        Some(self.world?.locate(pixel)).filter(|point| point.is_finite())
    }

    fn look_keys(&self) -> Vec2 {
        LOOK_KEYS.iter().filter(|(code, _)| self.keys.is_down(code)).map(|(_, direction)| *direction).sum()
    }

    /// Returns the second stick's tilt, which is zero inside its dead zone.
    fn second_tilt(&self) -> Vec2 {
        let tilt = self.touch_aim_tilt + self.pad_look_tilt + self.look_keys();
        if tilt.length() > SECOND_STICK_DEAD_ZONE { tilt } else { Vec2::ZERO }
    }

    fn throttled(&self, throttle: &Cell<ThrottledStick>, tilt: Vec2) -> Stick {
        let mut next = throttle.get();
        next.follow(tilt, self.timing.0, self.timing.1);
        throttle.set(next);
        next.stick
    }

    /// Forgets the mouse while the player aims with the second stick, or their aim would snap back to it.
    pub(crate) fn prefer_second_stick(&mut self) {
        if self.second_tilt() != Vec2::ZERO {
            self.cursor = None;
        }
    }

    pub(crate) fn new(button_keys: &'static [&'static [&'static str]], has_look_keys: bool) -> Self {
        Self { button_keys, has_look_keys, ..Self::default() }
    }

    /// Records that a key has gone down or up. Returns false if the game does not use that key.
    pub(crate) fn set_key(&mut self, code: &str, down: bool) -> bool {
        let steering = STICK_KEYS.iter().chain(LOOK_KEYS.iter().filter(|_| self.has_look_keys));
        let mut known = steering.map(|(code, _)| code).chain(self.button_keys.iter().copied().flatten());
        let Some(code) = known.find(|known| **known == code) else { return false };
        self.keys.set(code, down);
        true
    }

    pub(crate) fn set_touch_button(&mut self, index: usize, down: bool) {
        self.touch_buttons.set(index.min(MAX_BUTTONS), down);
    }

    pub(crate) fn set_touch_stick(&mut self, tilt: Vec2, is_second: bool) {
        *(if is_second { &mut self.touch_aim_tilt } else { &mut self.touch_tilt }) = tilt;
    }

    pub(crate) fn set_pointer(&mut self, from_centre: Vec2, down: bool) {
        self.pointer = Some(from_centre);
        self.cursor = self.pointer;
        self.click.set((), down);
    }

    pub(crate) fn set_tap(&mut self, at: Vec2, is_second: bool) {
        self.tap = Some((at, is_second));
    }

    pub(crate) fn add_look(&mut self, radians: Vec2) {
        self.pending_look += if radians.is_finite() { radians } else { Vec2::ZERO };
    }

    /// Returns the radians by which the camera turns in a frame that lasts `seconds`.
    pub(crate) fn take_look(&mut self, seconds: f32) -> Vec2 {
        let keys = self.look_keys();
        // The response is quadratic, so that a small tilt aims finely.
        let pad = self.pad_look_tilt * (self.pad_look_tilt.length() - PAD_DEAD_ZONE).clamp(0.0, 1.0);
        std::mem::take(&mut self.pending_look) + (keys * KEY_LOOK_RATE + pad * PAD_LOOK_RATE) * seconds
    }

    /// Releases every key, button and stick.
    pub(crate) fn release(&mut self) {
        *self = Self {
            screen: self.screen,
            play_area: self.play_area,
            world: self.world,
            ..Self::new(self.button_keys, self.has_look_keys)
        };
    }

    /// Records the gamepads' state. Returns true if the first button or Start has just gone down, which asks to play
    /// again.
    pub(crate) fn set_gamepads(&mut self, pads: PadState) -> bool {
        let before = std::mem::replace(&mut self.pad_buttons, pads.buttons);
        (self.pad_tilt, self.pad_look_tilt) = (pads.left_stick, pads.right_stick);
        for (number, (_, direction)) in (PAD_D_PAD..).zip(&STICK_KEYS[..4]) {
            self.pad_tilt += *direction * (self.pad_buttons >> number & 1) as f32;
        }
        self.pad_buttons & !before & (1 | 1 << PAD_START) != 0
    }

    /// Lets `read` see the controls for `tick`, and then forgets the taps that it saw.
    pub(crate) fn sample<T>(&mut self, tick: u32, ticks_per_batch: u32, read: impl FnOnce(&Self) -> T) -> T {
        self.timing = (tick, ticks_per_batch);
        self.analogue.follow(self.touch_tilt + self.pad_tilt, tick, ticks_per_batch);
        if self.stick() != Stick::default() {
            self.pointer = None;
        }
        self.aim.follow(self.pointer.unwrap_or_default().normalize_or_zero(), tick, ticks_per_batch);
        let in_play_area = self.pointer.map(|at| at + self.screen / 2.0 - self.play_area.centre());
        self.aim_in_play_area.follow(
            in_play_area.unwrap_or_default().normalize_or_zero(),
            tick,
            ticks_per_batch,
        );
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
    fn the_mouse_aims_while_the_keys_steer_until_the_second_stick_takes_over() {
        let mut controls = Controls::new(&[], true);
        controls.screen = Vec2::new(400.0, 200.0);
        controls.world = Some(Space::upright(Vec2::new(100.0, 0.0), 2.0));
        controls.set_pointer(Vec2::ZERO, false);
        controls.set_key("KeyD", true);
        let aim = |controls: &mut Controls, tick| {
            controls.prefer_second_stick();
            controls.sample(tick, 3, |controls| controls.aim_from(Vec2::new(50.0, 0.0)))
        };
        assert_eq!(aim(&mut controls, 3), Stick::new(Vec2::Y));
        assert_eq!((controls.pointer(), controls.pointer_in_world()), (None, Some(Vec2::splat(50.0))));
        controls.set_touch_stick(Vec2::NEG_X * 0.4, true);
        assert_eq!([4, 6].map(|tick| aim(&mut controls, tick)), [Vec2::Y, Vec2::NEG_X].map(Stick::new));
        controls.set_touch_stick(Vec2::ZERO, true);
        assert_eq!(aim(&mut controls, 9), Stick::default());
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
                controls.set_touch_stick(Vec2::from_angle(tick as f32 * 0.1), false);
                sample(&mut controls, tick).0
            })
            .collect();
        assert_eq!(sticks[0], Stick::new(Vec2::from_angle(1.0)));
        sticks.dedup();
        assert_eq!(sticks.len(), 20);
    }
}
