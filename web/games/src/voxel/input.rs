//! Turns the controls into a tick's input: walking, looking, the hotbar, digging and placing.

use super::hotbar;
use std::f32::consts::{FRAC_PI_2, TAU};
use warpback_core::math::{IVec3, Vec2, Vec3};
use warpback_games::voxel::{Block, Deed, Input, Look, Voxel};
use warpback_web::{Area, Controls};

pub const BUTTONS: &[&[&str]] = &[
    &["Space", "Pad0"],
    &["Mouse0", "KeyQ", "Pad7", "Pad2"],
    &["Mouse2", "KeyE", "Pad6", "Pad1"],
    &["WheelDown", "Pad5"],
    &["WheelUp", "Pad4"],
    &["KeyG", "Pad3"],
    &["Digit1"],
    &["Digit2"],
    &["Digit3"],
    &["Digit4"],
    &["Digit5"],
    &["Digit6"],
    &["Digit7"],
    &["Digit8"],
    &["Digit9"],
];
// These seven are indexes into `BUTTONS`.
const JUMP: usize = 0;
const DIG: usize = 1;
const PLACE: usize = 2;
const NEXT: usize = 3;
const PREVIOUS: usize = 4;
const GHOST: usize = 5;
const FIRST_SLOT: usize = 6;

/// A held button repeats after this many ticks, which is long enough that one click edits one block.
const REPEAT_TICKS: u8 = 18;
/// A press that comes during the cooldown is buffered for this many ticks.
const PATIENCE_TICKS: u8 = 12;
/// In a read-only world, holding dig for this many ticks ends the life, so that a trapped player can respawn.
const GIVE_UP_TICKS: u8 = 150;

/// The state of the player's controls from tick to tick.
pub struct InputState {
    /// The look's angles, rightwards and downwards, in radians.
    turn: Vec2,
    pub slot: usize,
    pub shows_ghost: bool,
    /// Set by a press of dig or place, and by each action. The view clears it when it shows the arm's swing.
    pub has_swung: bool,
    /// Set when the player tries to edit a read-only world. The view clears it when it says so.
    pub was_refused: bool,
    /// Whether the link is down, so that nothing may be built or dug. The view sets it.
    pub is_stalled: bool,
    /// Set when the player tries to edit meanwhile. The view clears it when it says so.
    pub was_cut_off: bool,
    /// The buffered press: its button, and the ticks until it is dropped.
    pending: Option<(usize, u8)>,
    repeats_in: u8,
    /// The ticks for which dig has been held to no effect in a read-only world.
    vain: u8,
}

impl Default for InputState {
    fn default() -> Self {
        let (slot, shows_ghost, has_swung, was_refused, pending, repeats_in) = Default::default();
        Self {
            turn: Vec2::new(0.0, 0.08),
            slot,
            shows_ghost,
            has_swung,
            was_refused,
            is_stalled: false,
            was_cut_off: false,
            pending,
            repeats_in,
            vain: 0,
        }
    }
}

impl InputState {
    pub fn turn(&mut self, by: Vec2) {
        self.turn = Vec2::new((self.turn.x + by.x) % TAU, (self.turn.y + by.y).clamp(-FRAC_PI_2, FRAC_PI_2));
    }

    pub fn look(&self) -> Look {
        Look::new(self.turn.x, -self.turn.y)
    }

    pub fn has_given_up(&self) -> bool {
        self.vain >= GIVE_UP_TICKS
    }

    pub fn block(&self) -> Block {
        Block::HOTBAR[self.slot]
    }

    /// Reads the controls for one tick. `shown` is the room's tick at which the other figures are drawn.
    pub fn read(&mut self, controls: &Controls, game: &Voxel, shown: u32, play_area: Area) -> Input {
        let slots = Block::HOTBAR.len();
        for button in (0..BUTTONS.len()).filter(|button| controls.pressed(*button)) {
            match button {
                DIG | PLACE => {
                    (self.pending, self.has_swung) = (Some((button, PATIENCE_TICKS)), true);
                    self.was_refused = !game.personal.may_edit && game.prey(self.look(), shown).is_none();
                }
                NEXT => self.slot = (self.slot + 1) % slots,
                PREVIOUS => self.slot = (self.slot + slots - 1) % slots,
                GHOST => self.shows_ghost = !self.shows_ghost,
                FIRST_SLOT.. => self.slot = button - FIRST_SLOT,
                _ => {}
            }
        }
        self.slot =
            controls.tap().and_then(|at| hotbar::slot_at(at, play_area, self.slot)).unwrap_or(self.slot);

        self.repeats_in = self.repeats_in.saturating_sub(1);
        // Digging does not repeat in mid-air, because that would make a shaft deep enough to kill.
        let may_repeat = |button| button == PLACE || game.own_body().is_some_and(|body| body.is_grounded);
        let held = [DIG, PLACE]
            .into_iter()
            .find(|&button| controls.button(button) && self.repeats_in == 0 && may_repeat(button));
        let look = self.look();
        let deed = self.pending.map(|(button, _)| button).or(held).and_then(|button| match button {
            DIG => game.hit(look, shown).or_else(|| game.edit(look, Block::Air)),
            _ => game.edit(look, self.block()),
        });
        let deed = deed.filter(|_| !self.is_stalled);
        if self.is_stalled && self.pending.take().map(|(button, _)| button).or(held).is_some() {
            self.was_cut_off = true;
        }
        self.pending = self.pending.and_then(|(button, left)| Some((button, left.checked_sub(1)?)));
        if deed.is_some() {
            (self.pending, self.repeats_in, self.has_swung) = (None, REPEAT_TICKS, true);
        }
        let is_vain = controls.button(DIG) && deed.is_none() && !game.personal.may_edit;
        self.vain = if is_vain { self.vain.saturating_add(1) } else { 0 };
        let deed = deed.or((self.vain == GIVE_UP_TICKS).then_some(Deed::GiveUp));
        let stick = controls.stick();
        let way = stick.tilt().rotate(Vec2::from_angle(look.yaw()));
        // One thumb cannot both steer and jump, so a player who uses a stick jumps up single steps automatically.
        let hops = controls.arrows() == Vec2::ZERO && is_at_step(game, way);
        Input { stick, look, jump: controls.button(JUMP) || hops, deed }
    }
}

fn is_at_step(game: &Voxel, way: Vec2) -> bool {
    let Some(body) = game.own_body().filter(|_| way != Vec2::ZERO) else { return false };
    let ahead = (body.feet() + Vec3::new(way.x, 0.1, way.y).normalize() * 0.9).floor().as_ivec3();
    [0, 1, 2].map(|up| game.land.block(ahead + IVec3::Y * up).is_solid()) == [true, false, false]
}
