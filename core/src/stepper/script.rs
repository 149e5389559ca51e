//! Stand-ins for people, to measure the netcode with.

use crate::{Dice, Game, Seat};

/// A game that can be played by scripts, as in `warpback sim`.
///
/// A script is not a bot. It sits behind a connection, sees only its page's guess, and should play as a
/// person does: in earnest, with human reactions, and changing its input as often as a hand would.
pub trait Scripted: Game {
    /// What a script keeps between ticks.
    type Memory: Default + Send;

    /// The input that `player` holds for the coming tick.
    fn play(&self, player: &mut Player<Self::Memory>) -> Self::Input;
}

/// What is in a scripted player's hands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Controls {
    /// Eight directions, which change a few times a second.
    Keys,
    /// Any direction, read 20 times a second.
    Stick,
}

/// One scripted player.
#[derive(Debug)]
#[non_exhaustive]
pub struct Player<M> {
    /// Where it sits.
    pub seat: Seat,
    /// The tick being decided.
    pub tick: u32,
    /// What it plays with.
    pub controls: Controls,
    /// Its own chance.
    pub dice: Dice,
    /// Its own notes.
    pub memory: M,
}

impl<M: Default> Player<M> {
    #[doc(hidden)]
    pub fn new(controls: Controls, seed: u64) -> Self {
        Self { seat: Seat(0), tick: 0, controls, dice: Dice::new(seed), memory: M::default() }
    }
}
