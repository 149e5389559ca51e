//! The usual change of input is one key or one stick, and so one byte of the encoded input. A *patch* is that byte alone.

use crate::{
    api::{Game, GameState, Seat},
    protocol::{append, encode, take},
};

/// The new value of one byte of one seat's encoded input.
pub struct Patch {
    /// The byte's offset times the number of seats, plus the seat.
    pub place: u32,
    pub byte: u8,
}

impl Patch {
    /// Returns the patch that gives a seat this input, if that differs from the one that it holds in one byte.
    /// The `scratch` buffer is reused so that a change does not allocate.
    pub fn to<G: Game>(
        state: &GameState<G>,
        seat: Seat,
        input: &G::Input,
        scratch: &mut Vec<u8>,
    ) -> Option<Self> {
        scratch.clear();
        append(scratch, &state.input(seat)?);
        let old_length = scratch.len();
        append(scratch, input);
        let (old, new) = scratch.split_at(old_length);

        let mut differences = old.iter().zip(new).enumerate().filter(|(_, (old, new))| old != new);
        let (offset, (_, &byte)) = differences.next()?;
        let place = (offset * state.inputs.len() + seat.index()) as u32;
        (old.len() == new.len() && differences.next().is_none()).then_some(Self { place, byte })
    }

    /// Returns the seat and the input that the patch stands for.
    pub fn read<G: Game>(self, state: &GameState<G>) -> Option<(Seat, G::Input)> {
        let (place, seats) = (self.place as usize, state.inputs.len());
        let seat = Seat(place.checked_rem(seats)? as u16);
        let mut bytes = encode(&state.input(seat)?);
        *bytes.get_mut(place / seats)? = self.byte;
        Some((seat, take(&mut &bytes[..]).ok()?))
    }
}
