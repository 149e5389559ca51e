//! Holds what has been encoded for the current batch, so that it is encoded once however many viewers need it.

use crate::{
    api::{Thing, Things},
    protocol::append,
    replication::checksum,
};
use serde::Serialize;
use std::ops::Range;

#[derive(Default)]
pub struct EncodingCache {
    /// Everything that has been encoded. The ranges below point into it.
    bytes: Vec<u8>,
    /// What has been encoded of each thing, by id.
    things: Vec<EncodedThing>,
    overview: Option<Range<usize>>,
}

#[derive(Default)]
struct EncodedThing {
    notes: Vec<EncodedNote>,
    whole: Option<Range<usize>>,
    checksum: Option<u32>,
}

struct EncodedNote {
    /// The life of the thing that it is about, since an id can be used again within one batch.
    life: u32,
    tick_in_batch: u32,
    bytes: Range<usize>,
}

impl EncodingCache {
    /// Forgets the last batch, and keeps the memory.
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.overview = None;
        for thing in &mut self.things {
            thing.notes.clear();
            thing.whole = None;
            thing.checksum = None;
        }
    }

    pub fn add_note(&mut self, thing: Thing, tick_in_batch: u32, note: &impl Serialize) {
        let bytes = self.encode(note);
        self.entry(thing.id).notes.push(EncodedNote { life: thing.life, tick_in_batch, bytes });
    }

    /// Lists the notes of a thing that has been sent before, each with its tick in the batch.
    pub fn notes(&self, thing: Thing) -> impl Iterator<Item = (u32, &[u8])> {
        let notes = self.things[usize::from(thing.id)].notes.iter();
        notes
            .filter(move |note| note.life == thing.life)
            .map(|note| (note.tick_in_batch, &self.bytes[note.bytes.clone()]))
    }

    /// Returns a thing's encoded whole, or `None` if the game has no such thing.
    pub fn whole<G: Things>(&mut self, game: &G, id: u16) -> Option<&[u8]> {
        if self.entry(id).whole.is_none() {
            self.entry(id).whole = Some(self.encode(&game.whole(id)?));
        }
        let range = self.entry(id).whole.clone()?;
        Some(&self.bytes[range])
    }

    pub fn checksum<G: Things>(&mut self, game: &G, id: u16) -> u32 {
        if let Some(known) = game.digest(id).or_else(|| self.entry(id).checksum) {
            return known;
        }
        let sum = checksum::of_bytes(self.whole(game, id).unwrap_or_default());
        self.entry(id).checksum = Some(sum);
        sum
    }

    pub fn overview<G: Things>(&mut self, game: &G) -> &[u8] {
        let range = self.overview.clone().unwrap_or_else(|| self.encode(&game.overview()));
        self.overview = Some(range.clone());
        &self.bytes[range]
    }

    fn encode(&mut self, value: &impl Serialize) -> Range<usize> {
        let start = self.bytes.len();
        append(&mut self.bytes, value);
        start..self.bytes.len()
    }

    fn entry(&mut self, id: u16) -> &mut EncodedThing {
        if usize::from(id) >= self.things.len() {
            self.things.resize_with(usize::from(id) + 1, EncodedThing::default);
        }
        &mut self.things[usize::from(id)]
    }
}
