//! The report of a room whose rules have panicked: its last checkpoint and its journal, as a replay's file.

use super::Saver;
use crate::{
    api::{Game, Setup},
    protocol::{Provenance, ReplayFile, ReplayHeader},
    room::Room,
};

impl<G: Game> Room<G> {
    /// Returns a replay that leads to the panic. It calls none of the rules on the broken state. It is `None` in a game
    /// that has no checkpoints, once the journal has outgrown the tape.
    pub fn crash_report(&self, saver: &Saver, provenance: Provenance) -> Option<ReplayFile> {
        let mut file = self.cut(0, false, provenance)?;
        if self.simulation.tape()?.first_tick().is_none() {
            let (tick, checkpoint) = saver.last_checkpoint()?;
            file.checkpoint = checkpoint.to_vec();
            (file.header.first_tick, file.header.began, file.header.cue) = (tick, tick, tick);
        }
        Some(file)
    }

    /// Returns the report of a panic in [`Room::new`], which is a replay with no ticks.
    pub fn crash_report_of_opening(setup: &Setup, provenance: Provenance) -> ReplayFile {
        let header = ReplayHeader {
            provenance,
            seats: setup.seats().len() as u16,
            seed: setup.seed(),
            level: setup.level::<G>().map(|level| level.spec().clone()),
            ..ReplayHeader::default()
        };
        ReplayFile { header, checkpoint: Vec::new(), journal: Vec::new() }
    }
}
