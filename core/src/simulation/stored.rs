//! A simulation as a relay stores it, and the way back from that.

use super::{Decoder, Item, Pause, Simulation, journal::Journal, parts::Parts};
use crate::{
    api::{Change, Game, GameState, Setup},
    protocol::{encode, take},
};

/// A match as it was stored, between two batches.
#[derive(Default)]
pub struct StoredMatch {
    /// What [`GameState::checkpoint`] gave.
    pub checkpoint: Vec<u8>,
    /// The encoded tape as it was then, in a game that has replays.
    pub tape: Vec<u8>,
    /// The tape's bytes since.
    pub entries: Vec<u8>,
    /// What [`Simulation::encode_queued`] gave after the last of those.
    pub queued: Vec<u8>,
}

impl<G: Game> Simulation<G> {
    /// Returns the changes that are waiting for the next tick.
    pub(crate) fn queued(&self) -> &Vec<Change<G>> {
        &self.queued
    }

    /// Encodes the changes that are waiting for the next tick.
    pub fn encode_queued(&self) -> Vec<u8> {
        encode(&self.queued)
    }

    /// Rebuilds a stored match, or returns `None` if it cannot be decoded. The rules may panic on it. Set each seat's
    /// presence next, and then call [`resume`](Self::resume).
    pub fn from_stored(stored: &StoredMatch, setup: &Setup, now: f64) -> Option<Self> {
        let state = GameState::from_checkpoint(&stored.checkpoint, setup.level::<G>().as_ref())?;
        let mut journal = Journal::from_state(state, setup);
        journal.has_changed = true;
        if !stored.tape.is_empty() {
            journal.tape = Some(take(&mut &stored.tape[..]).ok()?);
        }
        // The tape records these entries again, so a replay runs on through the restart.
        let mut decoder = Decoder::default();
        loop {
            match decoder.next(&stored.entries, journal.state())? {
                Item::Entry(entry) => _ = journal.apply(&entry),
                Item::Checksum(_) => {}
                Item::End => break,
            }
        }
        let parts = Parts::for_mode(journal.state().inputs.len(), now);
        let mut simulation = Self::from_parts(journal, parts);
        simulation.queued = take(&mut &stored.queued[..]).ok()?;
        // A snapshot may be wanted before the next batch, and uses what the replicator works out at the end of each.
        simulation.replicator.end_batch(simulation.journal.state());
        simulation.resume(&Pause::default(), now);
        Some(simulation)
    }
}
