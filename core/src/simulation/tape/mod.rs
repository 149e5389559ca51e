//! A *tape* is the encoded journal of a room's recent play. Its newest bytes are what a relay stores to resume the room,
//! a stretch of it is a replay, and all of it is the report of a crash.
//!
//! In a game that has replays, the tape also has a checksum once a second, and a keyframe now and then from which a
//! replay can start. In any other game the state is too large for that, and the tape holds only the entries.

mod code;

pub use code::{Decoder, Item};

use super::{Entry, Pacing, TrailRecorder};
use crate::{
    api::{Change, Game, GameState, Seat, has_replays},
    protocol::{ReplayFile, ReplayHeader, Trail},
};
use code::Encoder;
use serde::{Deserialize, Serialize};

/// A replay holds at most this much play, and a keyframe's interval more.
pub const MAX_REPLAY_SECONDS: u32 = 3600;
const CHECKSUMS_PER_KEYFRAME: u32 = 10;

#[derive(Clone, Serialize, Deserialize)]
pub struct Tape {
    encoder: Encoder,
    /// The oldest is first, and is at offset 0. There are none if the state that the tape starts from is kept elsewhere.
    keyframes: Vec<Keyframe>,
    /// Each seat's, in a game that ranks times.
    trails: Vec<TrailRecorder>,
    /// Past this size, the oldest play is forgotten.
    max_bytes: usize,
    /// How many bytes have been stored, or `None` if the tape has started again since.
    stored: Option<usize>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Keyframe {
    tick: u32,
    offset: usize,
    /// The game's checkpoint. It is empty at the start of a game, which its seed describes.
    checkpoint: Vec<u8>,
    seed: u64,
}

impl Tape {
    /// Starts a tape at a new game, which was made from this seed.
    pub fn from_start<G: Game>(state: &GameState<G>, seed: u64, max_bytes: usize) -> Self {
        let mut tape = Self::blank(state, max_bytes);
        tape.keyframes.push(Keyframe { tick: state.tick, offset: 0, checkpoint: Vec::new(), seed });
        tape
    }

    /// Starts a tape in the middle of a game.
    pub fn from_state<G: Game>(state: &GameState<G>, max_bytes: usize) -> Self {
        let mut tape = Self::blank(state, max_bytes);
        if has_replays::<G>() {
            tape.add_keyframe(state);
        }
        tape
    }

    fn blank<G: Game>(state: &GameState<G>, max_bytes: usize) -> Self {
        let trails = if has_replays::<G>() && G::RANKS_TIMES { state.inputs.len() } else { 0 };
        let trails = (0..trails).map(|_| TrailRecorder::default()).collect();
        Self { encoder: Encoder::default(), keyframes: Vec::new(), trails, max_bytes, stored: None }
    }

    /// Records an entry before it is applied, so that the tape has one on which the rules then panic.
    pub fn before<G: Game>(&mut self, state: &GameState<G>, entry: &Entry<G>) {
        match entry {
            Entry::Start { seed, .. } => *self = Self::from_start(state, *seed, self.max_bytes),
            entry => self.encoder.write(state, entry),
        }
    }

    /// Sees the state that an entry has left.
    pub fn after<G: Game>(&mut self, state: &GameState<G>, entry: &Entry<G>) {
        match entry {
            Entry::Change(Change::Join(seat)) if G::RANKS_TIMES => {
                if let Some(trail) = self.trails.get_mut(seat.index()) {
                    *trail = TrailRecorder::default();
                }
            }
            Entry::Tick if has_replays::<G>() => self.after_tick(state),
            _ => {}
        }
    }

    /// Returns the tick of the oldest keyframe.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn first_tick(&self) -> Option<u32> {
        self.keyframes.first().map(|keyframe| keyframe.tick)
    }

    /// Returns the path of a seat's best time.
    pub fn trail(&self, seat: Seat) -> Option<&Trail> {
        self.trails.get(seat.index())?.best()
    }

    /// Returns the play from the last keyframe that is no later than `tick` up to `state`, with no names or claims.
    /// `checksum` is that of the state, unless the rules have panicked and left it half stepped.
    pub fn cut<G: Game>(&self, tick: u32, state: &GameState<G>, checksum: Option<u32>) -> ReplayFile {
        let keyframe = self.keyframes.get(self.keyframe_before(tick));
        let mut encoder = self.encoder.copy_from(keyframe.map_or(0, |keyframe| keyframe.offset));
        match checksum {
            Some(checksum) => encoder.write_checksum(checksum),
            None => encoder.flush(),
        }
        let (first_tick, seed) = keyframe.map_or((0, 0), |keyframe| (keyframe.tick, keyframe.seed));
        let began = tick.max(first_tick).min(state.tick);
        let header = ReplayHeader {
            seats: state.inputs.len() as u16,
            seed,
            first_tick,
            began,
            cue: began,
            last_tick: state.tick,
            ..ReplayHeader::default()
        };
        let checkpoint = keyframe.map(|keyframe| keyframe.checkpoint.clone()).unwrap_or_default();
        ReplayFile { header, checkpoint, journal: encoder.bytes }
    }

    /// Forgets the play that no replay from `tick` on would hold.
    pub fn forget_before(&mut self, tick: u32) {
        self.keyframes.drain(..self.keyframe_before(tick));
        let dropped = self.keyframes.first().map_or(0, |keyframe| keyframe.offset);
        self.encoder.bytes.drain(..dropped);
        self.keyframes.iter_mut().for_each(|keyframe| keyframe.offset -= dropped);
        self.stored = self.stored.and_then(|stored| stored.checked_sub(dropped));
    }

    /// Returns how many bytes the entries and the keyframes take.
    pub fn size(&self) -> usize {
        self.encoder.bytes.len() + self.keyframes.iter().map(|it| it.checkpoint.len()).sum::<usize>()
    }

    pub fn is_over_limit(&self) -> bool {
        self.size() > self.max_bytes
    }

    fn keyframe_before(&self, tick: u32) -> usize {
        self.keyframes.partition_point(|keyframe| keyframe.tick <= tick).saturating_sub(1)
    }

    fn after_tick<G: Game>(&mut self, state: &GameState<G>) {
        if G::RANKS_TIMES {
            for (seat, trail) in state.seats().zip(&mut self.trails) {
                if state.input(seat).is_some() {
                    trail.watch(state, seat);
                }
            }
        }
        let ticks_per_checksum = Pacing::of::<G>().cadence.ticks_per_checksum;
        if !state.tick.is_multiple_of(ticks_per_checksum) {
            return;
        }
        self.encoder.write_checksum(state.checksum());
        if state.tick.is_multiple_of(ticks_per_checksum * CHECKSUMS_PER_KEYFRAME) {
            self.add_keyframe(state);
            let earliest = state.tick.saturating_sub(MAX_REPLAY_SECONDS * G::TICK_HZ);
            while let [oldest, next, ..] = &self.keyframes[..]
                && (self.is_over_limit() || oldest.tick < earliest)
            {
                self.forget_before(next.tick);
            }
        }
    }

    fn add_keyframe<G: Game>(&mut self, state: &GameState<G>) {
        if let Some(checkpoint) = state.checkpoint() {
            let offset = self.encoder.bytes.len();
            self.keyframes.push(Keyframe { tick: state.tick, offset, checkpoint, seed: 0 });
        }
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl Tape {
    /// Whether what has been stored is no longer the start of this tape, so that it must be stored whole.
    pub fn needs_storing(&self) -> bool {
        self.stored.is_none()
    }

    /// Returns the entries since the last call, or since the tape was stored whole.
    pub fn take_unstored(&mut self) -> Vec<u8> {
        self.encoder.flush();
        let length = self.encoder.bytes.len();
        self.encoder.bytes[self.stored.replace(length).unwrap_or(length)..].to_vec()
    }

    /// Drops every entry, because the state that they lead to has just been stored.
    pub fn start_again(&mut self) {
        self.encoder = Encoder::default();
        self.keyframes.clear();
        self.stored = Some(0);
    }
}
