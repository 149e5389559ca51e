//! The report of a room whose rules have panicked: its last checkpoint and its journal, as a replay's file.

use super::{Reopened, Saver};
use crate::{
    api::{Game, Setup},
    protocol::{Provenance, ReplayFile, ReplayHeader, take},
    room::Room,
    simulation::MAX_REPLAY_SECONDS,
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

    /// Returns the report of a panic in [`Room::resume`], which is the stored checkpoint and the entries after it.
    pub fn crash_report_of_resuming(stored: &Reopened, provenance: Provenance) -> Option<ReplayFile> {
        let stored_match = stored.stored_match.as_ref().ok()?;
        let first_tick: u32 = take(&mut &stored_match.checkpoint[..]).ok()?;
        let header = ReplayHeader {
            provenance,
            seats: stored.seats(),
            level: stored.level().cloned(),
            config: stored.outline.config.clone(),
            first_tick,
            began: first_tick,
            cue: first_tick,
            // The entries cannot be read without running the rules, so their last tick is not known.
            last_tick: first_tick.saturating_add(MAX_REPLAY_SECONDS * G::TICK_HZ),
            ..ReplayHeader::default()
        };
        Some(ReplayFile {
            header,
            checkpoint: stored_match.checkpoint.clone(),
            journal: stored_match.entries.clone(),
        })
    }

    /// Returns the report of a panic in [`Room::new`], which is a replay with no ticks.
    pub fn crash_report_of_opening(setup: &Setup, provenance: Provenance) -> ReplayFile {
        let header = ReplayHeader {
            provenance,
            seats: setup.seats().len() as u16,
            seed: setup.seed(),
            config: setup.config().clone(),
            level: setup.level::<G>().map(|level| level.spec().clone()),
            ..ReplayHeader::default()
        };
        ReplayFile { header, checkpoint: Vec::new(), journal: Vec::new() }
    }
}
