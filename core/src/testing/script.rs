//! Stand-ins for people, to measure the netcode with.

use super::mutate::mutate;
use crate::{Dice, Game, Seat, api::turns::TurnRules};

/// A game whose `sim` and `load` commands are played by a script of its own, once the host names it with
/// `Arcade::script`. Without one, their players press controls at random.
///
/// A script is not a bot. It sits behind a connection, sees only its page's guess, and should play as a
/// person does: in earnest, with human reactions, and changing its input as often as a hand would.
pub trait Scripted: Game {
    /// What a script keeps between ticks.
    type Memory: Default + Send;

    /// The input that `player` holds for the coming tick. In a game of turns: a move, or the default to wait.
    fn play(&self, player: &mut Player<Self::Memory>) -> Self::Input;
}

/// What is in a scripted player's hands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Device {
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
    pub device: Device,
    /// Its own chance.
    pub dice: Dice,
    /// Its own notes.
    pub memory: M,
}

impl<M: Default> Player<M> {
    #[doc(hidden)]
    pub fn new(device: Device, seed: u64) -> Self {
        Self { seat: Seat(0), tick: 0, device, dice: Dice::new(seed), memory: M::default() }
    }
}

/// Gives the input for a tick, from the page's guess, the seat and that tick.
pub type Controller<G> = Box<dyn FnMut(&G, Seat, u32) -> <G as Game>::Input + Send>;

/// Makes a player, from a seed.
pub type Script<G> = fn(Device, u64) -> Controller<G>;

/// The game's own [`Script`].
pub fn scripted<G: Scripted>(device: Device, seed: u64) -> Controller<G> {
    let mut player = Player::new(device, seed);
    Box::new(move |game, seat, tick| {
        (player.seat, player.tick) = (seat, tick);
        game.play(&mut player)
    })
}

/// A [`Script`] for any game: it changes one control about five times a second, or makes an allowed move.
pub fn at_random<G: Game>(_: Device, seed: u64) -> Controller<G> {
    let (mut dice, mut held) = (Dice::new(seed), G::Input::default());
    Box::new(move |game, seat, _| {
        let is_due = dice.below(G::TICK_HZ) < 5;
        match TurnRules::<G>::OF {
            Some(rules) if is_due && (rules.mover)(game) == Some(seat) => {
                any_move(&rules, game, seat, &mut dice)
            }
            Some(_) => G::Input::default(),
            None => {
                held = is_due.then(|| mutate(&held, &mut dice)).flatten().unwrap_or(held);
                held
            }
        }
    })
}

pub(crate) fn any_move<G: Game>(rules: &TurnRules<G>, game: &G, seat: Seat, dice: &mut Dice) -> G::Input {
    const TRIES: usize = 50;
    let usual = (rules.default_move)(game);
    let mut others = (0..TRIES).filter_map(|_| mutate(&usual, dice));
    others.find(|play| rules.allows(game, seat, *play)).unwrap_or(usual)
}
