//! A game state's checkpoint, and the way back from one.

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

    pub(crate) fn from_checkpoint(mut bytes: &[u8], level: Option<&Level>) -> Option<Self> {
        let (tick, inputs) = take(&mut bytes).ok()?;
        let mut game = (Checkpoints::<G>::of()?.read)(bytes).ok()?;
        if let Some(level) = level {
            game.set_level(level);
        }
        Some(Self { tick, inputs, game, played: None })
    }
}
