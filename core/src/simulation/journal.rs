//! The journal: the one way in which a room's game state changes.
//!
//! [`Journal`] owns the state, and changes it only by applying an [`Entry`]. An entry holds a decision that has already
//! been made, and never a time or anything about a person. So the same entries in the same order give the same state,
//! with no clock, network, session or bot search, which is what [`rebuild`] does.
//!
//! A stored room holds entries in postcard, so add new variants at the end.

use crate::api::{
    Change, Events, Game, GameState, Ghosts, Level, LevelSpec, ModeVisitor, Part, Seat, Setup, Step,
    visit_mode,
};
use crate::math::Vec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use std::fmt;

/// One change to a room's game state.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub enum Entry<G: Game> {
    /// Starts a new game with nobody seated. This is a journal's first entry, and also how a room changes its level.
    /// The count of ticks goes on.
    Start {
        /// The number of seats.
        seats: u16,
        /// The seed of the game's dice.
        seed: u64,
        /// The level, in a game that has levels. It is serialised as its source, and prepared again when it is read.
        #[serde(serialize_with = "write_level", deserialize_with = "read_level::<G, _>")]
        level: Option<Level>,
    },
    /// Applies an input, a join, a leave, a command, a permission or a move.
    Change(Change<G>),
    /// Steps the rules by one tick.
    Tick,
    /// Takes one step with a seat's ghost, in a game with client-side movement.
    GhostStep(Seat, #[serde(with = "StepFields")] Step<G::Input>),
    /// Loads a stored world with [`Game::restore`].
    Restore(Vec<Part>),
    /// Collects a world's changed parts with [`Game::save`]. That changes the state too, since the game notes what it
    /// has handed over.
    Save,
}

/// What the rules answered to an entry.
pub enum Outcome {
    Done,
    /// The parts that [`Entry::Save`] collected.
    Saved(Vec<Part>),
    /// Why the rules refused an [`Entry::Restore`].
    Refused(String),
}

/// A callback that gets each entry before it is applied, including an entry on which the rules then panic.
pub type Recorder<G> = Box<dyn FnMut(&Entry<G>) + Send>;

/// A game state that changes only through journal entries. It does not keep them; a [`Recorder`] may.
pub struct Journal<G: Game> {
    state: GameState<G>,
    level: Option<Level>,
    /// The seed that the room opened with.
    seed: u64,
    recorders: Vec<Recorder<G>>,
    has_changed: bool,
    /// Scratch buffer for a tick's events, which only clients show.
    events: Events<G>,
}

impl<G: Game> Journal<G> {
    pub fn new(setup: &Setup) -> Self {
        // The default level is prepared here, so that it is prepared only once.
        let level = setup.level::<G>();
        Self::from_state(GameState::new(&setup.clone().on(level.clone())), level, setup.seed())
    }

    pub fn from_state(state: GameState<G>, level: Option<Level>, seed: u64) -> Self {
        Self { has_changed: state.tick > 0, state, level, seed, recorders: Vec::new(), events: Vec::new() }
    }

    pub fn state(&self) -> &GameState<G> {
        &self.state
    }

    /// Lets a test set up a scene. What it changes is in no entry, so the journal no longer rebuilds the state.
    pub fn state_for_staging(&mut self) -> &mut GameState<G> {
        &mut self.state
    }

    pub fn level(&self) -> Option<&Level> {
        self.level.as_ref()
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Shows the recorder an [`Entry::Start`] for the new game now, and every later entry as it is applied.
    ///
    /// # Panics
    /// If an entry has already been applied, since the record would then be incomplete.
    pub fn record(&mut self, mut recorder: Recorder<G>) {
        assert!(!self.has_changed, "start recording a journal before its first entry");
        let seats = self.state.inputs.len() as u16;
        recorder(&Entry::Start { seats, seed: self.seed, level: self.level.clone() });
        self.observe(recorder);
    }

    /// Shows the recorder every entry from now on.
    pub fn observe(&mut self, recorder: Recorder<G>) {
        self.recorders.push(recorder);
    }

    /// Makes one change to the state.
    pub fn apply(&mut self, entry: &Entry<G>) -> Outcome {
        self.has_changed = true;
        for recorder in &mut self.recorders {
            recorder(entry);
        }
        match entry {
            Entry::Start { seats, seed, level } => {
                let setup = Setup::new(*seats, *seed).on(level.clone());
                self.state = GameState { tick: self.state.tick, ..GameState::new(&setup) };
                self.level.clone_from(level);
            }
            Entry::Change(change) => self.state.apply(change),
            Entry::Tick => {
                self.state.step(&mut self.events);
                self.events.clear();
            }
            Entry::GhostStep(seat, step) => {
                // As with a change, the rules never see a step for a seat that has no person in it.
                if self.state.input(*seat).is_some() {
                    visit_mode(StepGhost { game: &mut self.state.game, seat: *seat, step });
                }
            }
            Entry::Restore(parts) => {
                if let Err(reason) = self.state.game.restore(parts) {
                    return Outcome::Refused(reason);
                }
            }
            Entry::Save => return Outcome::Saved(self.state.game.save()),
        }
        Outcome::Done
    }
}

/// Rebuilds a room's game state from all of its journal's entries.
pub fn rebuild<G: Game>(entries: impl IntoIterator<Item = Entry<G>>) -> Result<GameState<G>, RebuildError> {
    let mut entries = entries.into_iter();
    let Some(Entry::Start { seats, seed, level }) = entries.next() else { return Err(RebuildError::NoStart) };
    let mut journal = Journal::new(&Setup::new(seats, seed).on(level));
    for entry in entries {
        if let Outcome::Refused(reason) = journal.apply(&entry) {
            return Err(RebuildError::Refused(reason));
        }
    }
    Ok(journal.state)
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

/// Applies an [`Entry::GhostStep`], which does nothing in a game that has no ghosts.
struct StepGhost<'a, G: Game> {
    game: &'a mut G,
    seat: Seat,
    step: &'a Step<G::Input>,
}

impl<G: Game> ModeVisitor<G> for StepGhost<'_, G> {
    type Output = ();

    fn mirror(self) {}

    fn turns(self) {}

    fn nearby(self) {}

    fn ghost(self)
    where
        G: Ghosts,
    {
        self.game.haunt(self.seat, self.step);
    }
}

/// Lets serde encode a [`Step`], without making that encoding part of the public API.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Step")]
struct StepFields<I> {
    tick: u32,
    seen: u32,
    input: I,
    claim: Option<Vec3>,
}

fn write_level<S: Serializer>(level: &Option<Level>, serializer: S) -> Result<S::Ok, S::Error> {
    level.as_ref().map(Level::spec).serialize(serializer)
}

fn read_level<'de, G: Game, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Level>, D::Error> {
    let prepare =
        |spec| Level::prepare::<G>(spec).ok_or_else(|| D::Error::custom("the rules refuse the level"));
    Option::<LevelSpec>::deserialize(deserializer)?.map(prepare).transpose()
}
