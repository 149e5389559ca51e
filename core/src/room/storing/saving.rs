//! Makes a running room's records. Each is made between two batches.

use super::format::{MATCH_FORMAT, Moment, Outline, Score, Segment, StoredRoom, join_state, seal, to_cbor};
use crate::{
    api::{Checkpoints, Game, GameState, Seat, has_replays},
    protocol::{RulesId, encode},
    room::Room,
    session::{Cast, Session},
    simulation::Tape,
};
use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock},
};

/// A copy of a game state, which whoever first needs its checkpoint encodes.
type LazyCheckpoint = Arc<LazyLock<Option<Vec<u8>>, Box<dyn FnOnce() -> Option<Vec<u8>> + Send>>>;

/// Follows one room from each of its records to the next.
pub struct Saver {
    rules: RulesId,
    /// The session as of the last record.
    session: Session,
    /// The tick and the state that the tape starts from, in a game whose tape has no keyframes.
    last_checkpoint: Option<(u32, LazyCheckpoint)>,
}

/// A copy of a room, which can be encoded away from its ticks.
pub struct Checkpoint {
    pub(super) outline: Outline,
    state: Option<LazyCheckpoint>,
    tape: Option<Tape>,
}

impl Checkpoint {
    /// Encodes the room. This calls the game's own `Serialize`, which may panic.
    pub fn encode(self) -> StoredRoom {
        let tape = self.tape.as_ref().map(encode).unwrap_or_default();
        let state = self.state.as_ref().and_then(|state| LazyLock::force(state).as_deref());
        StoredRoom {
            outline: seal(&to_cbor(&self.outline)),
            state: state.map(|state| seal(&join_state(state, &tape))).unwrap_or_default(),
            segments: Vec::new(),
        }
    }

    /// Names a replay of each seat's unfinished run, which is ranked with it if the match cannot go on from here.
    pub fn with_replays(mut self, replays: BTreeMap<Seat, String>) -> Self {
        self.outline.replays = replays;
        self
    }

    /// Returns how many bytes of earlier play it holds for replays, which every checkpoint stores again.
    pub fn tape_bytes(&self) -> usize {
        self.tape.as_ref().map_or(0, Tape::size)
    }
}

impl Saver {
    pub(super) fn last_checkpoint(&self) -> Option<(u32, &[u8])> {
        let (tick, state) = self.last_checkpoint.as_ref()?;
        Some((*tick, LazyLock::force(state).as_deref()?))
    }
}

impl<G: Game> Room<G> {
    /// Starts to follow the room's journal. The first record must be a checkpoint.
    pub fn start_saving(&mut self, rules: RulesId) -> Saver {
        self.start_recording();
        Saver { rules, session: self.session.clone(), last_checkpoint: None }
    }

    /// Whether the next record must be a checkpoint, as it must after a change of level.
    pub fn needs_checkpoint(&self) -> bool {
        Checkpoints::<G>::of().is_some() && self.simulation.tape().is_some_and(Tape::needs_storing)
    }

    /// Copies the whole room. It replaces every earlier record.
    pub fn checkpoint(&mut self, saver: &mut Saver, now: f64) -> Checkpoint {
        let state = Checkpoints::<G>::of().map(|_| {
            let state = self.state().clone();
            LazyCheckpoint::new(LazyLock::new(Box::new(move || state.checkpoint())))
        });
        let tape = if has_replays::<G>() { self.shorten_tape() } else { None };
        if let Some(state) = state.clone().filter(|_| tape.is_none()) {
            saver.last_checkpoint = Some((self.state().tick, state));
            self.simulation.tape_mut().map(Tape::start_again);
        }
        saver.session.clone_from(&self.session);
        Checkpoint { outline: self.outline(saver, self.session.clone(), self.moment(now)), state, tape }
    }

    /// Forgets the play and the names that no run which is under way needs, and returns a copy of the tape to store.
    fn shorten_tape(&mut self) -> Option<Tape> {
        let holders = self.session.seating.holders().map(|(_, holder)| holder);
        let playing = holders.filter(|holder| holder.is_in_match || !holder.run.is_over());
        let needed_from = playing.map(|holder| holder.run.began()).fold(self.state().tick, u32::min);
        let tape = self.simulation.tape_mut()?;
        tape.take_unstored();
        tape.forget_before(needed_from);
        self.session.cast.forget_before(tape.first_tick()?);
        Some(tape.clone())
    }

    /// Copies the room without its match and its seats, as an empty private room is kept. It calls no rules, so it is
    /// safe after they have panicked.
    pub fn checkpoint_without_match(&self, saver: &Saver, now: f64) -> Checkpoint {
        let mut checkpoint = self.checkpoint_of_session(saver, now);
        checkpoint.outline.session.seating.all_mut().for_each(|holder| *holder = None);
        checkpoint
    }

    /// Does the same, but keeps the seats.
    pub fn checkpoint_of_session(&self, saver: &Saver, now: f64) -> Checkpoint {
        let mut session = self.session.clone();
        session.cast = Cast::default();
        let moment = Moment { now, ..Moment::default() };
        Checkpoint { outline: self.outline(saver, session, moment), state: None, tape: None }
    }

    /// Returns the record of what has happened since the last one, unless nothing has.
    pub fn segment(&mut self, saver: &mut Saver, now: f64) -> Option<Vec<u8>> {
        let tape = self.simulation.tape_mut().filter(|_| Checkpoints::<G>::of().is_some());
        let entries = tape.map(Tape::take_unstored).unwrap_or_default();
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
            match_format: MATCH_FORMAT,
            scoring: G::SCORING_VERSION,
            seed: self.seed(),
            level: self.level().map(|level| level.spec().clone()),
            config: self.simulation.config().clone(),
            turn_seconds: self.pacing_options.turn_seconds,
            session,
            moment,
            replays: BTreeMap::new(),
            named: None,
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
