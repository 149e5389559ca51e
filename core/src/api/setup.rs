//! What a game is given when its room opens.

use super::{Dice, Game, Level, Seat};

/// What a new room's game starts from: its seats and its random seed.
#[derive(Clone, Debug)]
pub struct Setup {
    seats: u16,
    seed: u64,
    level: Option<Level>,
}

impl Setup {
    /// Describes a room on the game's default level, if the game has levels.
    #[doc(hidden)]
    pub fn new(seats: u16, seed: u64) -> Self {
        Self { seats, seed, level: None }
    }

    /// Chooses the level. `None` chooses the default one.
    #[doc(hidden)]
    pub fn on(self, level: Option<Level>) -> Self {
        Self { level, ..self }
    }

    /// Returns the chosen level, or else prepares the default one. A game without levels has `None`.
    pub(crate) fn level<G: Game>(&self) -> Option<Level> {
        self.level.clone().or_else(Level::usual::<G>)
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed
    }

    /// Lists the room's seats, in order. Their number never changes.
    pub fn seats(&self) -> impl ExactSizeIterator<Item = Seat> + DoubleEndedIterator + Clone + use<> {
        Seat::first(self.seats.into())
    }

    /// Makes the room's random number generator, to keep in the state. Every call starts the same sequence, so call it
    /// once.
    pub fn dice(&self) -> Dice {
        Dice::new(self.seed)
    }
}
