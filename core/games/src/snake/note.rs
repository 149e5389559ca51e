//! Notes: the deltas that a client receives about things that it already holds, and their encoding.

use super::{Pellet, Steer};
use serde::{Deserialize, Serialize};
use warpback_core::Seat;

/// One change to a snake or a patch. It is sent as one varint, and the most frequent notes are under 128, so they
/// take one byte.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "u64", from = "u64")]
pub enum Note {
    /// A snake's planned steering changed.
    Steer(Steer),
    /// A snake's plan to dash changed.
    Dash(bool),
    /// A snake gained this many grains, after it moved.
    Grew(u32),
    /// A snake's length was set to this many grains.
    Resized(u32),
    /// A snake faded, or came back, after it moved.
    Faded(bool),
    /// A snake that came back near the wall was turned to face the middle of the field.
    TurnedInwards,
    /// Another snake died on this one's body.
    Killed,
    /// This snake died on that seat's snake, or on the wall if there is no seat.
    Died(Option<Seat>),
    /// A patch lost the pellet at this index, and its last pellet moved to that index.
    Eaten(u8),
    /// A patch gained a pellet.
    Dropped(Pellet),
}

const DASH_OFF: u64 = Steer::CODES as u64;
const DASH_ON: u64 = DASH_OFF + 1;
const KILLED: u64 = DASH_OFF + 2;
/// Codes from this one upwards are `FIRST_WIDE + kind + value × KINDS`.
const FIRST_WIDE: u64 = DASH_OFF + 3;
const KINDS: u64 = 6;

impl From<Note> for u64 {
    fn from(note: Note) -> u64 {
        let (kind, value) = match note {
            Note::Steer(steer) => return steer.0.into(),
            Note::Dash(dash) => return if dash { DASH_ON } else { DASH_OFF },
            Note::Killed => return KILLED,
            Note::Faded(is_faded) => (5, is_faded.into()),
            Note::TurnedInwards => (5, 2),
            Note::Grew(grains) => (0, grains),
            Note::Resized(grains) => (1, grains),
            Note::Died(by) => (2, by.map_or(0, |seat| u32::from(seat.0) + 1)),
            Note::Eaten(index) => (3, index.into()),
            Note::Dropped(Pellet([x, y, look])) => (4, u32::from_le_bytes([x, y, look, 0])),
        };
        FIRST_WIDE + kind + u64::from(value) * KINDS
    }
}

impl From<u64> for Note {
    fn from(code: u64) -> Note {
        let wide = code.saturating_sub(FIRST_WIDE);
        let value = (wide / KINDS) as u32;
        let [x, y, look, _] = value.to_le_bytes();
        match (code, wide % KINDS) {
            (..DASH_OFF, _) => Note::Steer(Steer(code as u8)),
            (DASH_OFF | DASH_ON, _) => Note::Dash(code == DASH_ON),
            (KILLED, _) => Note::Killed,
            (_, 0) => Note::Grew(value),
            (_, 1) => Note::Resized(value),
            (_, 2) => Note::Died(value.checked_sub(1).map(|seat| Seat(seat as u16))),
            (_, 3) => Note::Eaten(x),
            (_, 4) => Note::Dropped(Pellet([x, y, look])),
            _ if value == 2 => Note::TurnedInwards,
            _ => Note::Faded(value != 0),
        }
    }
}
