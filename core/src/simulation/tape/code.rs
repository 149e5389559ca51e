//! The journal as bytes, in stored rooms and in replays. Replays are a stored format, so this must not change.
//!
//! It is a list of operations. Each opens with the varint `code * 4 + ticks`, where `ticks` is how many are stepped
//! before it:
//!
//! | Code | Followed by |
//! |---|---|
//! | 0 | a varint: how many more ticks are stepped |
//! | 1 | a checksum of four bytes: that of the state, XOR that of the journal's bytes since the last one |
//! | 2 | a whole [`Entry`] |
//! | 3 + seat | that seat's whole input |
//! | 3 + seats + place | the byte of a [`Patch`] |
//!
//! So the usual change of input costs two bytes, and ticks cost almost nothing.

use crate::{
    api::{Change, Game, GameState, Seat},
    protocol::{append, take},
    replication::{Patch, checksum},
    simulation::Entry,
};
use serde::{Deserialize, Serialize};

const WAIT: u32 = 0;
const CHECKSUM: u32 = 1;
const WHOLE_ENTRY: u32 = 2;
const FIRST_INPUT: u32 = 3;
/// The head of an operation can count fewer ticks than this.
const HEAD_TICKS: u32 = 4;

/// Encodes entries.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Encoder {
    pub bytes: Vec<u8>,
    /// The ticks since the last operation, which the next one will count.
    unwritten_ticks: u32,
    /// How many of the last bytes no checksum covers yet.
    unsummed: usize,
    #[serde(skip)]
    scratch: Vec<u8>,
}

impl Encoder {
    /// Adds an entry that is about to be applied to `state`.
    pub fn write<G: Game>(&mut self, state: &GameState<G>, entry: &Entry<G>) {
        let seats = state.inputs.len() as u32;
        match entry {
            Entry::Tick => self.unwritten_ticks += 1,
            Entry::Change(Change::Input(seat, input)) if u32::from(seat.0) < seats => {
                match Patch::to(state, *seat, input, &mut self.scratch) {
                    Some(Patch { place, byte }) => self.push(FIRST_INPUT + seats + place, &byte),
                    None => self.push(FIRST_INPUT + u32::from(seat.0), input),
                }
            }
            entry => self.push(WHOLE_ENTRY, entry),
        }
    }

    /// Adds a checksum. It covers the bytes as well as the state, so that even an input which had no effect cannot be
    /// changed unnoticed.
    pub fn write_checksum(&mut self, of_state: u32) {
        self.push(CHECKSUM, &());
        let of_bytes = checksum::of_bytes(&self.bytes[self.bytes.len() - self.unsummed..]);
        self.bytes.extend_from_slice(&(of_state ^ of_bytes).to_le_bytes());
        self.unsummed = 0;
    }

    /// Writes the ticks that no operation has counted yet, so that the bytes hold every entry.
    pub fn flush(&mut self) {
        let ticks = std::mem::take(&mut self.unwritten_ticks);
        if ticks > 0 {
            self.push(WAIT, &ticks);
        }
    }

    /// Returns a copy that lacks the bytes before `offset`, which must be where a checksum has ended.
    pub fn copy_from(&self, offset: usize) -> Self {
        Self { bytes: self.bytes[offset..].to_vec(), scratch: Vec::new(), ..*self }
    }

    fn push(&mut self, code: u32, operand: &impl Serialize) {
        if self.unwritten_ticks >= HEAD_TICKS {
            self.flush();
        }
        let before = self.bytes.len();
        append(&mut self.bytes, &(code * HEAD_TICKS + std::mem::take(&mut self.unwritten_ticks), operand));
        self.unsummed += self.bytes.len() - before;
    }
}

/// What a [`Decoder`] has read.
pub enum Item<G: Game> {
    Entry(Entry<G>),
    /// The state must now have this checksum.
    Checksum(u32),
    End,
}

/// A place in an encoded journal.
#[derive(Clone, Copy, Default)]
pub struct Decoder {
    offset: usize,
    /// Where the last checksum ended.
    summed: usize,
    /// The ticks that come before the next operation.
    ticks: u32,
    /// That operation's code, if its head has been read.
    code: Option<u32>,
}

impl Decoder {
    /// Whether a checksum covers all that has been read.
    pub fn is_at_checksum(&self) -> bool {
        self.offset > 0 && self.summed == self.offset
    }

    /// Reads the next item, given the state that the entries so far have left. Returns `None` if it makes no sense.
    pub fn next<G: Game>(&mut self, journal: &[u8], state: &GameState<G>) -> Option<Item<G>> {
        loop {
            if self.ticks > 0 {
                self.ticks -= 1;
                return Some(Item::Entry(Entry::Tick));
            }
            let mut rest = journal.get(self.offset..)?;
            let item = match self.code.take() {
                None if rest.is_empty() => return Some(Item::End),
                None => {
                    let head: u32 = take(&mut rest).ok()?;
                    (self.code, self.ticks) = (Some(head / HEAD_TICKS), head % HEAD_TICKS);
                    None
                }
                Some(WAIT) => {
                    self.ticks = take(&mut rest).ok()?;
                    None
                }
                Some(CHECKSUM) => {
                    let of_bytes = checksum::of_bytes(&journal[self.summed..self.offset]);
                    let sum = u32::from_le_bytes(take(&mut rest).ok()?);
                    self.summed = journal.len() - rest.len();
                    Some(Item::Checksum(sum ^ of_bytes))
                }
                Some(code) => Some(Item::Entry(read_entry(code, &mut rest, state)?)),
            };
            self.offset = journal.len() - rest.len();
            if item.is_some() {
                return item;
            }
        }
    }
}

fn read_entry<G: Game>(code: u32, rest: &mut &[u8], state: &GameState<G>) -> Option<Entry<G>> {
    if code == WHOLE_ENTRY {
        // A new game begins a new tape, so its entry is never written. Reading one would prepare a level, which is slow.
        let variant: u32 = take(&mut &rest[..]).ok()?;
        return if variant == 0 { None } else { take(rest).ok() };
    }
    let number = code - FIRST_INPUT;
    let (seat, input) = match number.checked_sub(state.inputs.len() as u32) {
        None => (Seat(number as u16), take(rest).ok()?),
        Some(place) => Patch { place, byte: take(rest).ok()? }.read(state)?,
    };
    Some(Entry::Change(Change::Input(seat, input)))
}
