//! A game on a bench, for testing its rules.

use crate::{
    Game, Level, Seat, Setup,
    api::level::LevelSpec,
    api::state::{Change, GameState},
};
use std::ops::{Deref, DerefMut};

/// A room's game with no network and no clock. It derefs to the game, so a test can read and stage the state.
///
/// As in a room, whatever is done for a seat that has no person in it does nothing.
pub struct Rehearsal<G: Game>(GameState<G>);

impl<G: Game> Rehearsal<G> {
    /// With nobody seated, and on the usual level if the game has levels. The same seed gives the same game.
    pub fn new(seats: u16, seed: u64) -> Self {
        Self(GameState::new(&Setup::new(seats, seed)))
    }

    /// The same on another level; `None` if [`Game::prepare`] refuses it.
    pub fn on_level(seats: u16, seed: u64, source: Vec<u8>, is_reversed: bool) -> Option<Self> {
        let level = Level::prepare::<G>(LevelSpec { source, is_reversed, ..LevelSpec::default() })?;
        Some(Self(GameState::new(&Setup::new(seats, seed).on(Some(level)))))
    }

    /// Seats a person, with hands off.
    pub fn join(&mut self, seat: Seat) {
        self.0.apply(&Change::Join(seat));
    }

    /// Frees a person's seat.
    pub fn leave(&mut self, seat: Seat) {
        self.0.apply(&Change::Leave(seat));
    }

    /// Has a person hold `input` from the next tick until they are given another.
    pub fn hold(&mut self, seat: Seat, input: G::Input) {
        self.0.apply(&Change::Input(seat, input));
    }

    /// Carries out a person's command.
    pub fn command(&mut self, seat: Seat, command: G::Command) {
        self.0.apply(&Change::Command(seat, command));
    }

    /// Steps, and returns those ticks' events in order.
    pub fn run(&mut self, ticks: u32) -> Vec<G::Event> {
        let mut events = Vec::new();
        (0..ticks).for_each(|_| self.0.step(&mut events));
        events.into_iter().map(|emitted| emitted.event).collect()
    }

    /// In a game of [turns](crate::Turns): plays the mover's move, and returns its events. `None` if it is refused.
    pub fn make_move(&mut self, play: G::Input) -> Option<Vec<G::Event>> {
        self.0.apply(&Change::Move(play));
        self.0.played.map(|_| self.run(1))
    }

    /// How many ticks have been stepped.
    pub fn tick(&self) -> u32 {
        self.0.tick
    }
}

impl<G: Game> Deref for Rehearsal<G> {
    type Target = G;

    fn deref(&self) -> &G {
        &self.0.game
    }
}

impl<G: Game> DerefMut for Rehearsal<G> {
    fn deref_mut(&mut self) -> &mut G {
        &mut self.0.game
    }
}
