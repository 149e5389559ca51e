//! `sim` and `load` for a game whose type is erased.

use super::{load::Load, sim::SimCommand};
use crate::games::GameEntry;
use warpback_core::{Game, driver::Script};

pub trait Measure: Send + Sync {
    fn sim(&self, command: &SimCommand, game: &GameEntry) -> anyhow::Result<()>;
    fn load(&self, command: &Load) -> anyhow::Result<()>;
}

/// The script that plays a game when it is measured.
pub struct Players<G: Game>(pub Script<G>);

impl<G: Game> Measure for Players<G> {
    fn sim(&self, command: &SimCommand, game: &GameEntry) -> anyhow::Result<()> {
        command.run(self.0, game)
    }

    fn load(&self, command: &Load) -> anyhow::Result<()> {
        command.run(self.0)
    }
}
