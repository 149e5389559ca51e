//! A replay that can be watched from any point. One pass through it verifies it, notes the moments that matter, and
//! keeps a copy of the state at intervals. A seek then steps on from the nearest copy.

use super::{Mismatch, Playback, Verifier};
use crate::{
    api::{Events, Game, GameState, Seat, Standing},
    protocol::{ReplayError, ReplayFile},
};

/// These two bound the time that a seek takes in a short replay, and the memory that a long one takes.
const LEAST_KEYFRAME_TICKS: u32 = 120;
const MAX_KEYFRAMES: u32 = 300;
/// A large state gets fewer copies, so that they take about this much together when they are encoded.
const KEYFRAME_BYTES: usize = 8 << 20;
const MAX_MARKS: usize = 1000;

/// A moment that a viewer may want to jump to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the fields are named for what they hold")]
pub struct Mark {
    pub tick: u32,
    pub seat: Seat,
    pub kind: MarkKind,
}

/// What has happened to the person in a [`Mark`]'s seat.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MarkKind {
    /// They have sat down.
    Joined,
    /// Their run has ended.
    Finished,
    /// They have set this best time.
    Time(f64),
    /// Their tally has risen to this, as at a knock-out or a new lap.
    Tally(u32),
}

/// A replay, and the point in it that is being watched.
pub struct Timeline<G: Game> {
    file: ReplayFile,
    /// The first pass. It goes on ahead of the point that is watched.
    verifier: Verifier<G>,
    is_indexed: bool,
    keyframes: Vec<Playback<G>>,
    marks: Vec<Mark>,
    /// Each seat's standing in the first pass. It is `None` for a seat that has no person.
    standings: Vec<Option<Standing>>,
    /// The first tick of the match on which a person held a control.
    first_input: Option<u32>,
    playback: Playback<G>,
}

impl<G: Game> Timeline<G> {
    /// Opens a replay. Call [`index`](Self::index) next.
    pub fn new(file: ReplayFile) -> Result<Self, ReplayError> {
        let verifier = Verifier::<G>::new(&file)?;
        let playback = verifier.playback.clone();
        Ok(Self {
            standings: playback.state.seats().map(|seat| standing_of_person(&playback.state, seat)).collect(),
            keyframes: vec![playback.clone()],
            file,
            verifier,
            is_indexed: false,
            marks: Vec::new(),
            first_input: None,
            playback,
        })
    }

    /// Takes the first pass up to this many ticks further. Returns whether it is complete.
    pub fn index(&mut self, ticks: u32) -> bool {
        let header = &self.file.header;
        let keyframes = ((KEYFRAME_BYTES / self.file.checkpoint.len().max(1)) as u32).clamp(1, MAX_KEYFRAMES);
        let interval = ((header.last_tick - header.first_tick) / keyframes).max(LEAST_KEYFRAME_TICKS);
        for _ in 0..ticks {
            self.is_indexed = self.is_indexed || !self.verifier.step(&self.file);
            if self.is_indexed {
                break;
            }
            self.note_moments();
            if self.last_tick().is_multiple_of(interval) {
                self.keyframes.push(self.verifier.playback.clone());
            }
        }
        self.is_indexed
    }

    /// Returns the replay's file.
    pub fn file(&self) -> &ReplayFile {
        &self.file
    }

    /// Returns the last tick that the first pass has reached.
    pub fn last_tick(&self) -> u32 {
        self.verifier.state().tick
    }

    /// Returns the first tick that is worth watching, which leaves out a long wait for someone to touch a control.
    pub fn first_tick(&self) -> u32 {
        let stirs_at = self.first_input.unwrap_or(0).saturating_sub(G::TICK_HZ);
        self.file.header.began.max(stirs_at).min(self.last_tick())
    }

    /// Returns the checksum of the state that the first pass has reached.
    pub fn last_checksum(&self) -> u32 {
        self.verifier.state().checksum()
    }

    /// See [`Verifier::mismatch`].
    pub fn mismatch(&self) -> Option<Mismatch> {
        self.verifier.mismatch()
    }

    /// Lists the moments that matter, in order.
    pub fn marks(&self) -> &[Mark] {
        &self.marks
    }

    /// Returns the state that is being watched.
    pub fn state(&self) -> &GameState<G> {
        &self.playback.state
    }

    /// Steps what is watched by one tick, and adds that tick's events to `events`. Returns false at the end.
    pub fn step(&mut self, events: &mut Events<G>) -> bool {
        self.state().tick < self.last_tick() && self.playback.tick(&self.file, events) == Ok(true)
    }

    /// Goes to a tick, or as near to it as the replay reaches.
    pub fn seek(&mut self, tick: u32) {
        let index = self.keyframes.partition_point(|keyframe| keyframe.state.tick <= tick).saturating_sub(1);
        let keyframe = &self.keyframes[index];
        if !(keyframe.state.tick..=tick).contains(&self.state().tick) {
            self.playback = keyframe.clone();
        }
        let mut events = Vec::new();
        while self.state().tick < tick && self.step(&mut events) {
            events.clear();
        }
    }

    fn note_moments(&mut self) {
        let state = self.verifier.state();
        let is_in_match = state.tick > self.file.header.began;
        if is_in_match && state.inputs.iter().flatten().any(|input| *input != G::Input::default()) {
            self.first_input.get_or_insert(state.tick);
        }
        for (seat, last) in state.seats().zip(&mut self.standings) {
            let now = standing_of_person(state, seat);
            let kind = now.and_then(|now| change_between(*last, now));
            *last = now;
            if let Some(kind) = kind.filter(|_| is_in_match && self.marks.len() < MAX_MARKS) {
                self.marks.push(Mark { tick: state.tick, seat, kind });
            }
        }
    }
}

fn standing_of_person<G: Game>(state: &GameState<G>, seat: Seat) -> Option<Standing> {
    state.input(seat).and_then(|_| state.game.standing(seat))
}

/// Returns the most telling of the things that have changed in one tick.
fn change_between(before: Option<Standing>, now: Standing) -> Option<MarkKind> {
    let Some(before) = before else { return Some(MarkKind::Joined) };
    if now.finished && !before.finished {
        Some(MarkKind::Finished)
    } else if let Some(time) = now.time.filter(|_| now.time != before.time) {
        Some(MarkKind::Time(time))
    } else {
        (now.tally > before.tally).then_some(MarkKind::Tally(now.tally))
    }
}
