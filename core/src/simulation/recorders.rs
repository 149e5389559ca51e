//! Lets a test see a journal's entries as values, and rebuild a state from them. That does not go through the tape, so
//! it is an independent check on all that does.

use super::{Entry, Journal, journal::Outcome};
use crate::api::{Game, GameState, Setup};
use std::fmt;

/// A callback that gets each entry before it is applied, including an entry on which the rules then panic.
pub type Recorder<G> = Box<dyn FnMut(&Entry<G>) + Send>;

impl<G: Game> Journal<G> {
    /// Shows the recorder an [`Entry::Start`] for the new game now, and every later entry as it is applied.
    ///
    /// # Panics
    /// If an entry has already been applied, since the record would then be incomplete.
    pub fn record(&mut self, mut recorder: Recorder<G>) {
        assert!(!self.has_changed, "start recording a journal before its first entry");
        let seats = self.state().inputs.len() as u16;
        recorder(&Entry::Start {
            seats,
            seed: self.seed(),
            level: self.level().cloned(),
            config: self.config().clone(),
        });
        self.observe(recorder);
    }

    /// Shows the recorder every entry from now on.
    pub fn observe(&mut self, recorder: Recorder<G>) {
        self.recorders.push(recorder);
    }
}

/// Rebuilds a room's game state from all of its journal's entries.
pub fn rebuild<G: Game>(entries: impl IntoIterator<Item = Entry<G>>) -> Result<GameState<G>, RebuildError> {
    let mut entries = entries.into_iter();
    let Some(Entry::Start { seats, seed, level, config }) = entries.next() else {
        return Err(RebuildError::NoStart);
    };
    let mut journal = Journal::new(&Setup::new(seats, seed).on(level).with_config(config));
    for entry in entries {
        if let Outcome::Refused(reason) = journal.apply(&entry) {
            return Err(RebuildError::Refused(reason));
        }
    }
    Ok(journal.state().clone())
}

/// Why a journal could not be rebuilt.
#[derive(Debug, PartialEq)]
pub enum RebuildError {
    /// Its first entry is not an [`Entry::Start`].
    NoStart,
    /// The rules refused a stored world, for this reason.
    Refused(String),
}

impl fmt::Display for RebuildError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NoStart => f.write_str("the journal does not begin with the start of a game"),
            Self::Refused(reason) => write!(f, "the rules refuse the journal's stored world: {reason}"),
        }
    }
}

impl std::error::Error for RebuildError {}
