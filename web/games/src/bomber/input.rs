//! Turns clicks, taps, keys and the stick into a move or a command.

use super::layout::{Layout, Plate};
use warpback_core::{
    Seat,
    math::{IVec2, Vec2},
};
use warpback_games::bomber::{Bomber, Cell, Click, Command, Strength, Who};
use warpback_web::Controls;

pub const BUTTONS: &[&[&str]] =
    &[&["Space", "Pad0"], &["ShiftLeft", "ShiftRight", "Pad2", "Pad7"], &["KeyH", "Pad3"]];
// These three are indexes into `BUTTONS`.
const TOGGLE: usize = 0;
const HOLD: usize = 1;
const HELP: usize = 2;

pub const STRENGTHS: [Strength; 3] = [Strength::Easy, Strength::Fair, Strength::Hard];

/// The state of the player's controls from frame to frame.
#[derive(Default)]
pub struct InputState {
    /// True if the next plain click or arrow sets a bomb.
    is_armed: bool,
    /// True while the button that turns steps into bombs is held.
    is_holding: bool,
    pub shows_rules: bool,
    pub hovered: Option<Cell>,
    /// The index in [`STRENGTHS`] of the bot that is selected with the keys.
    pub pick: usize,
    /// The command that is waiting to be sent.
    pub command: Option<Command>,
    has_picked: bool,
    /// The direction that the arrows or the stick had when they were last read.
    way: IVec2,
}

/// Whether a seat's person is offered a bot.
pub fn is_offered_bot(game: &Bomber, seat: Seat) -> bool {
    (game.is_waiting() || game.board.is_over())
        && game.sides.get(seat.index() ^ 1).is_some_and(|other| other.who != Who::Person)
}

/// The index in [`STRENGTHS`] of a seat's opponent, if that is a bot which the rules still let them change.
pub fn changeable_bot(game: &Bomber, seat: Seat) -> Option<usize> {
    let other = game.sides.get(seat.index() ^ 1).filter(|_| game.board.turn < 2)?;
    STRENGTHS.iter().position(|strength| other.who == Who::Bot(*strength))
}

impl InputState {
    /// Asks for the bot with this index in [`STRENGTHS`].
    pub fn choose_bot(&mut self, index: usize) {
        (self.pick, self.has_picked) = (index, false);
        self.command = Some(Command::Bot(STRENGTHS[index]));
    }

    pub fn sets_bombs(&self) -> bool {
        self.is_armed || self.is_holding
    }

    pub fn read(
        &mut self,
        controls: &Controls,
        game: &Bomber,
        seat: Seat,
        layout: &Layout,
        screen: Vec2,
    ) -> Click {
        let [toggles, asks_help] = [TOGGLE, HELP].map(|button| controls.pressed(button));
        let (tap, way) = (controls.tap(), self.pressed_way(controls));
        let is_tapped = |button: Option<Plate>| button.zip(tap).is_some_and(|(button, at)| button.holds(at));
        let (bomb, help) = layout.furniture.map(|furniture| (furniture.bomb, furniture.help)).unzip();
        (self.is_holding, self.hovered) =
            (controls.button(HOLD), controls.pointer().and_then(|at| layout.cell_at(at + screen / 2.0)));

        if is_offered_bot(game, seat) {
            self.pick = self.pick.saturating_add_signed(way.map_or(0, |way| way.x as isize)).min(2);
            self.has_picked |= way.is_some();
            if toggles {
                self.choose_bot(self.pick);
            }
        } else if std::mem::take(&mut self.has_picked) {
            // The "again" key has restarted the game with the previous bot, but the player had selected another.
            self.command = Some(Command::Bot(STRENGTHS[self.pick]));
        }
        if game.is_waiting() || game.board.is_over() {
            (self.is_armed, self.shows_rules) = (false, false);
            return Click::None;
        } else if asks_help || is_tapped(help) || self.shows_rules && (tap.is_some() || way.is_some()) {
            self.shows_rules = !self.shows_rules;
            return Click::None;
        }
        self.is_armed ^= toggles || is_tapped(bomb);
        let stepped = way.and_then(|way| game.board.fighters.get(seat.index())?.cell.plus(way));
        let click = match (
            controls.second_tap().and_then(|at| layout.cell_at(at)),
            tap.and_then(|at| layout.cell_at(at)).or(stepped),
        ) {
            (Some(cell), _) => Click::Bomb(cell),
            (_, Some(cell)) if self.sets_bombs() => Click::Bomb(cell),
            (_, Some(cell)) => Click::Step(cell),
            _ => return Click::None,
        };
        self.is_armed = false;
        click
    }

    /// The direction of an arrow or the stick, only at the moment when it leaves its rest position.
    fn pressed_way(&mut self, controls: &Controls) -> Option<IVec2> {
        let tilt = controls.stick().tilt();
        let way = match tilt.abs() {
            lean if lean.max_element() < 0.6 => IVec2::ZERO,
            lean if lean.x > lean.y => IVec2::X * tilt.x.signum() as i32,
            _ => IVec2::Y * tilt.y.signum() as i32,
        };
        (std::mem::replace(&mut self.way, way) == IVec2::ZERO && way != IVec2::ZERO).then_some(way)
    }
}
