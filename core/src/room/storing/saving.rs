//! Makes a running room's records. Each is made between two batches.

use super::format::{Moment, Outline, Score, Segment, StoredRoom, seal, to_cbor};
use crate::{
    api::{Checkpoints, Game, GameState},
    protocol::{RulesId, append, encode},
    room::Room,
    session::Session,
    simulation::Entry,
};
use std::sync::{Arc, Mutex, PoisonError};

/// Follows one room from each of its records to the next.
pub struct Saver {
    rules: RulesId,
    tape: Arc<Mutex<Tape>>,
    /// The session as of the last record.
    session: Session,
}

/// What the journal has applied since the last record.
#[derive(Default)]
struct Tape {
    entries: Vec<u8>,
    /// Reading the start of a level would prepare that level again, so a checkpoint is taken instead.
    has_new_level: bool,
}

/// A copy of a room, which can be encoded away from its ticks.
pub struct Checkpoint {
    outline: Outline,
    encode_state: Option<Box<dyn FnOnce() -> Option<Vec<u8>> + Send>>,
}

impl Checkpoint {
    /// Encodes the room. This calls the game's own `Serialize`, which may panic.
    pub fn encode(self) -> StoredRoom {
        let state = self.encode_state.and_then(|encode| encode()).map(|state| seal(&state));
        StoredRoom {
            outline: seal(&to_cbor(&self.outline)),
            state: state.unwrap_or_default(),
            segments: Vec::new(),
        }
    }
}

impl Saver {
    /// Whether the next record must be a checkpoint.
    pub fn needs_checkpoint(&self) -> bool {
        self.tape.lock().unwrap_or_else(PoisonError::into_inner).has_new_level
    }

    fn take_entries(&mut self) -> Vec<u8> {
        std::mem::take(&mut *self.tape.lock().unwrap_or_else(PoisonError::into_inner)).entries
    }
}

impl<G: Game> Room<G> {
    /// Starts to follow the room's journal. The first record must be a checkpoint.
    pub fn start_saving(&mut self, rules: RulesId) -> Saver {
        let tape = Arc::new(Mutex::new(Tape::default()));
        if Checkpoints::<G>::of().is_some() {
            let tape = tape.clone();
            self.observe_journal(Box::new(move |entry| {
                let mut tape = tape.lock().unwrap_or_else(PoisonError::into_inner);
                tape.has_new_level |= matches!(entry, Entry::Start { .. });
                append(&mut tape.entries, entry);
            }));
        }
        Saver { rules, tape, session: self.session.clone() }
    }

    /// Copies the whole room. It replaces every earlier record.
    pub fn checkpoint(&self, saver: &mut Saver, now: f64) -> Checkpoint {
        saver.take_entries();
        saver.session.clone_from(&self.session);
        let state = Checkpoints::<G>::of().map(|_| self.state().clone());
        Checkpoint {
            outline: self.outline(saver, self.session.clone(), self.moment(now)),
            encode_state: state.map(|state| Box::new(move || state.checkpoint()) as _),
        }
    }

    /// Copies the room without its match and its seats, as an empty private room is kept. It calls no rules, so it is
    /// safe after they have panicked.
    pub fn checkpoint_without_match(&self, saver: &Saver, now: f64) -> Checkpoint {
        let mut session = self.session.clone();
        session.seating.all_mut().for_each(|holder| *holder = None);
        let moment = Moment { now, ..Moment::default() };
        Checkpoint { outline: self.outline(saver, session, moment), encode_state: None }
    }

    /// Returns the record of what has happened since the last one, unless nothing has.
    pub fn segment(&self, saver: &mut Saver, now: f64) -> Option<Vec<u8>> {
        let entries = saver.take_entries();
        let session = self.session.changes_since(&mut saver.session).map(|changes| to_cbor(&changes));
        let is_idle = self.is_held() || self.wakes_on_message() && self.open_turn().is_none();
        if is_idle && entries.is_empty() && session.is_none() {
            return None;
        }
        Some(seal(&encode(&Segment { entries, session, moment: self.moment(now) })))
    }

    fn outline(&self, saver: &Saver, session: Session, moment: Moment) -> Outline {
        Outline {
            rules: saver.rules,
            scoring: G::SCORING_VERSION,
            seed: self.seed(),
            level: self.level().map(|level| level.spec().clone()),
            turn_seconds: self.pacing_options.turn_seconds,
            session,
            moment,
        }
    }

    fn moment(&self, now: f64) -> Moment {
        Moment {
            now,
            pause: self.hold.as_ref().map_or_else(|| self.simulation.pause(now), |hold| hold.pause.clone()),
            awaited: self.hold.as_ref().map(|hold| hold.awaited.clone()).unwrap_or_default(),
            queued: self.simulation.encode_queued(),
            scores: scores(self.state()),
        }
    }
}

/// Lists the people's scores. A place is the game's own rank if it gives one, and otherwise follows the scores.
fn scores<G: Game>(state: &GameState<G>) -> Vec<Score> {
    let standings: Vec<_> =
        state.seats().filter_map(|seat| Some((seat, state.game.standing(seat)?))).collect();
    let mut falling: Vec<_> = standings.iter().map(|(_, standing)| standing.score).collect();
    falling.sort_unstable_by(|a, b| b.total_cmp(a));
    let of_people = standings.into_iter().filter(|(seat, _)| state.input(*seat).is_some());
    of_people
        .map(|(seat, standing)| {
            let by_score = 1 + falling.partition_point(|other| *other > standing.score) as u32;
            let place = standing.rank.unwrap_or(by_score);
            Score { seat, score: standing.score, tally: standing.tally, time: standing.time, place }
        })
        .collect()
}
