//! Changing the level of a room that is open.

use super::{ConnectionId, Room};
use crate::api::{Game, Level};

impl<G: Game> Room<G> {
    /// Returns the level that is being played, in a game that has levels.
    pub fn level(&self) -> Option<&Level> {
        self.simulation.level()
    }

    /// Starts the game again on another level, if the connection that asks has the lowest seat of those who are
    /// connected. Call it between batches.
    pub fn choose_level(&mut self, id: ConnectionId, level: Level, seed: u64) {
        let first_player = self.seated().min_by_key(|(_, seat)| *seat).map(|(id, _)| id);
        if first_player != Some(id) || self.level().map(Level::spec) == Some(level.spec()) {
            return;
        }
        self.simulation.change_level(level, seed, self.session.seating.holders().map(|(seat, _)| seat));
        for (_, holder) in self.session.seating.holders_mut() {
            holder.run.forget_best_time();
            holder.is_in_match = false;
        }
        self.session.leavers.clear();
        for connection in self.connections.iter_mut() {
            connection.note_level_changed();
        }
    }
}
