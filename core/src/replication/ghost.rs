//! What client-side movement adds to Nearby's format.
//!
//! Each snapshot or batch to a client that has a seat starts with a [`GhostAck`]. After that comes an optional
//! [`Correction`] with the ghost's body, which is there in a snapshot and whenever a new epoch has begun.

use super::{Desync, NearbyReplica, OnTick, PerViewer, Replica, Viewer};
use crate::{
    api::{Events, GameState, Ghosts, Seat},
    protocol::{Correction, GhostAck, append, take},
};

/// The room's half, which writes that prefix.
#[derive(Default)]
pub struct GhostAckWriter {
    /// The last epoch that each viewer was sent.
    sent_epochs: PerViewer<Option<u8>>,
}

impl GhostAckWriter {
    /// Makes the next write to a viewer include the correction, as a snapshot must.
    pub fn forget(&mut self, viewer: Viewer) {
        *self.sent_epochs.of(viewer) = None;
    }

    /// Writes the prefix for a viewer. `correction` is the one that began its ghost's current epoch.
    pub fn write<G: Ghosts>(
        &mut self,
        game: &G,
        viewer: Viewer,
        ack: GhostAck,
        correction: Correction,
        out: &mut Vec<u8>,
    ) {
        let Some(seat) = viewer.seat else { return };
        let is_new = self.sent_epochs.of(viewer).replace(correction.epoch) != Some(correction.epoch);
        append(out, &(ack, is_new.then(|| (correction, game.body(seat)))));
    }
}

/// The client's half. It keeps the latest prefix, and leaves the rest to a [`NearbyReplica`].
pub struct GhostReplica<G: Ghosts> {
    pub ack: GhostAck,
    /// The start of the current epoch.
    pub correction: Correction,
    /// The ghost's body at that correction, or `None` if it was dead.
    pub corrected_body: Option<G::Body>,
    pub seat: Option<Seat>,
    nearby: NearbyReplica,
}

impl<G: Ghosts> GhostReplica<G> {
    pub fn new(seat: Option<Seat>) -> Self {
        Self {
            ack: GhostAck::default(),
            correction: Correction::default(),
            corrected_body: None,
            seat,
            nearby: NearbyReplica::default(),
        }
    }

    fn read_prefix(&mut self, bytes: &mut &[u8]) -> Result<(), Desync> {
        if self.seat.is_none() {
            return Ok(());
        }
        self.ack = take(bytes)?;
        if let Some((correction, body)) = take(bytes)? {
            self.correction = correction;
            self.corrected_body = body;
        }
        Ok(())
    }
}

impl<G: Ghosts> Replica<G> for GhostReplica<G> {
    fn read_snapshot(&mut self, mut bytes: &[u8], seat: Option<Seat>) -> Result<GameState<G>, Desync> {
        *self = Self::new(seat);
        self.read_prefix(&mut bytes)?;
        self.nearby.read_snapshot(bytes, seat)
    }

    fn read_batch(
        &mut self,
        state: &mut GameState<G>,
        ticks: u32,
        mut bytes: &[u8],
        on_tick: &mut OnTick<G>,
    ) -> Result<(), Desync> {
        self.read_prefix(&mut bytes)?;
        self.nearby.read_batch(state, ticks, bytes, on_tick)
    }

    fn predict(state: &mut GameState<G>, events: &mut Events<G>) {
        NearbyReplica::predict(state, events);
    }
}
