//! A client that reads only the ticks of what it is sent, so that a load test can afford thousands.

use super::HEARTBEAT_MS;
use crate::{
    Game,
    api::state::ticks_per_batch,
    protocol::{ClientMessage, ServerMessage, encode, stamp, take},
};

/// Costs the room what a page does, but holds no world and verifies nothing.
pub struct LoadClient<G: Game> {
    tick: Option<u32>,
    input: G::Input,
    reported_at: f64,
}

impl<G: Game> Default for LoadClient<G> {
    fn default() -> Self {
        Self { tick: None, input: G::Input::default(), reported_at: 0.0 }
    }
}

impl<G: Game> LoadClient<G> {
    /// Whether the game can be played without its state. A client that moves its own player, or answers a position
    /// with a move, needs the state.
    pub fn is_supported() -> bool {
        !crate::replication::roams::<G>() && !crate::api::turns::takes_turns::<G>()
    }

    /// The last tick heard of.
    pub fn tick(&self) -> Option<u32> {
        self.tick
    }

    /// Takes a message, and returns the report that a page holding `input` would send, if any.
    pub fn answer(&mut self, mut bytes: &[u8], input: G::Input, now: f64) -> Option<Vec<u8>> {
        let beat = ticks_per_batch::<G>();
        let confirmed = loop {
            match take(&mut bytes).ok()? {
                ServerMessage::Snapshot { tick, .. } => break tick,
                ServerMessage::Batch { .. } => break self.tick?.saturating_add(beat),
                _ => {}
            }
        };
        self.tick = Some(confirmed);
        let has_changed = std::mem::replace(&mut self.input, input) != input;
        (has_changed || now - self.reported_at >= HEARTBEAT_MS).then(|| {
            self.reported_at = now;
            let inputs = has_changed.then_some((beat as u16 + 1, input)).into_iter().collect();
            encode(&ClientMessage::<G>::Inputs { stamp: stamp(now), confirmed, inputs })
        })
    }
}
