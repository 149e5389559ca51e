//! What a game is given when its room opens.

use super::{Dice, Game, Level, OptionKind, RoomConfig, RoomOption, Seat};

/// What a new room's game starts from: its seats, its options and its random seed.
#[derive(Clone, Debug)]
pub struct Setup {
    seats: u16,
    seed: u64,
    level: Option<Level>,
    config: RoomConfig,
}

impl Setup {
    /// Describes a room on the game's default level, if the game has levels.
    #[doc(hidden)]
    pub fn new(seats: u16, seed: u64) -> Self {
        Self { seats, seed, level: None, config: RoomConfig::default() }
    }

    /// Chooses the level. `None` chooses the default one.
    #[doc(hidden)]
    pub fn on(self, level: Option<Level>) -> Self {
        Self { level, ..self }
    }

    /// Chooses the options, and whether the room is private.
    #[doc(hidden)]
    pub fn with_config(self, config: RoomConfig) -> Self {
        Self { config, ..self }
    }

    pub(crate) fn config(&self) -> &RoomConfig {
        &self.config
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

    /// Whether the room is private: it is not listed, and friends join it by its code.
    pub fn is_private(&self) -> bool {
        self.config.is_private
    }

    /// Reads a [`RoomOption::switch`]. It panics if the option is of another type.
    #[inline]
    #[track_caller]
    pub fn is_on(&self, option: RoomOption) -> bool {
        assert!(matches!(option.kind, OptionKind::Switch), "Setup::is_on reads a RoomOption::switch");
        option.value_in(&self.config.options) != 0
    }

    /// Reads a [`RoomOption::number`], which is always in its range. It panics if the option is of another type.
    #[inline]
    #[track_caller]
    pub fn number(&self, option: RoomOption) -> i32 {
        assert!(matches!(option.kind, OptionKind::Number(..)), "Setup::number reads a RoomOption::number");
        option.value_in(&self.config.options)
    }

    /// Reads a [`RoomOption::choice`], and returns the value of the one that was chosen. It panics if the option is of
    /// another type.
    #[inline]
    #[track_caller]
    pub fn choice(&self, option: RoomOption) -> &'static str {
        let OptionKind::Choice(choices) = option.kind else {
            panic!("Setup::choice reads a RoomOption::choice")
        };
        choices[option.value_in(&self.config.options) as usize].value
    }
}
