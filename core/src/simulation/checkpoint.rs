//! A simulation's checkpoint, and the way back from one.

use super::{Entry, Pause, Simulation, journal::Journal, parts::Parts};
use crate::{
    api::{Checkpoints, Game, GameState, Level},
    protocol::{encode, take},
};

impl<G: Game> GameState<G> {
    /// Encodes all of the state but its level. Returns `None` if the game has no checkpoints.
    pub fn checkpoint(&self) -> Option<Vec<u8>> {
        let game = (Checkpoints::<G>::of()?.write)(&self.game).ok()?;
        Some([encode(&(self.tick, &self.inputs)), game].concat())
    }

    fn from_checkpoint(mut bytes: &[u8], level: Option<&Level>) -> Option<Self> {
        let (tick, inputs) = take(&mut bytes).ok()?;
        let mut game = (Checkpoints::<G>::of()?.read)(bytes).ok()?;
        if let Some(level) = level {
            game.set_level(level);
        }
        Some(Self { tick, inputs, game, played: None })
    }
}

/// A match as it was stored, between two batches.
#[derive(Default)]
pub struct StoredMatch {
    /// What [`GameState::checkpoint`] gave.
    pub checkpoint: Vec<u8>,
    /// The encoded journal entries that followed it.
    pub entries: Vec<u8>,
    /// What [`Simulation::encode_queued`] gave after the last of those.
    pub queued: Vec<u8>,
}

impl<G: Game> Simulation<G> {
    /// Encodes the changes that are waiting for the next tick.
    pub fn encode_queued(&self) -> Vec<u8> {
        encode(&self.queued)
    }

    /// Rebuilds a stored match, or returns `None` if it cannot be decoded. The rules may panic on it. Set each seat's
    /// presence next, and then call [`resume`](Self::resume).
    pub fn from_stored(stored: &StoredMatch, level: Option<Level>, seed: u64, now: f64) -> Option<Self> {
        let state = GameState::from_checkpoint(&stored.checkpoint, level.as_ref())?;
        let mut journal = Journal::from_state(state, level, seed);
        let mut entries = &stored.entries[..];
        while !entries.is_empty() {
            journal.apply(&take::<Entry<G>>(&mut entries).ok()?);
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
