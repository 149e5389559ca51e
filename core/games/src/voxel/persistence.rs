//! The stored format of a world, which is encoded with postcard.
//!
//! Part 0 holds the format's version, the terrain generator's version and the seed. Part 1 + n holds the edits of
//! chunk n, and exists only if that chunk has any.

use super::{Land, Voxel, chunk::Chunk, land::CHUNKS, terrain::GENERATOR};
use serde::{Serialize, de::DeserializeOwned};
use warpback_core::Part;

const FORMAT: u32 = 1;
const HEAD: u32 = 0;
const FIRST_CHUNK: u32 = 1;

impl Voxel {
    /// Encodes the parts that have changed since the last call, and marks them as saved.
    pub(super) fn unsaved_parts(&mut self) -> Vec<Part> {
        let Some(referee) = &mut self.referee else { return Vec::new() };
        let head = (!std::mem::replace(&mut referee.is_seed_saved, true))
            .then(|| (HEAD, encode(&(FORMAT, GENERATOR, self.land.seed))));
        let chunks = std::mem::take(&mut referee.unsaved).into_iter().filter_map(|number| {
            Some((FIRST_CHUNK + u32::from(number), encode(&self.land.chunk(number)?.edits())))
        });
        head.into_iter().chain(chunks).collect()
    }

    /// Replaces the land with a stored world's. On an error nothing has changed, and the message says why.
    pub(super) fn restore_parts(&mut self, parts: &[Part]) -> Result<(), String> {
        let damaged = |key: u32| format!("its part {key} is damaged");
        let (_, head) = parts.iter().find(|(key, _)| *key == HEAD).ok_or("it has no seed")?;
        let versions: (u32, u32) = postcard::from_bytes(head).map_err(|_| damaged(HEAD))?;
        if versions != (FORMAT, GENERATOR) {
            let (format, generator) = versions;
            return Err(format!("it is from a newer release (format {format}, terrain {generator})"));
        }
        let (_, _, seed): (u32, u32, u32) = decode(head).ok_or_else(|| damaged(HEAD))?;
        let (mut land, mut edit_count) = (Land::new(seed), 0);
        for (key, bytes) in parts.iter().filter(|(key, _)| *key != HEAD) {
            let number = u16::try_from(key - FIRST_CHUNK).ok().filter(|number| *number < CHUNKS);
            let chunk = decode(bytes).and_then(Chunk::with_edits);
            let (number, chunk) = number.zip(chunk).ok_or_else(|| damaged(*key))?;
            edit_count = chunk.edit_count().saturating_add(edit_count);
            land.set_chunk(number, Some(chunk));
        }
        self.land = land;
        if let Some(referee) = &mut self.referee {
            (referee.edit_count, referee.is_seed_saved) = (edit_count, true);
        }
        Ok(())
    }
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("numbers and lists always encode")
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::take_from_bytes(bytes).ok().filter(|(_, rest)| rest.is_empty()).map(|(value, _)| value)
}
