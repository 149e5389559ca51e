//! Changing the level of a room that is open.

use super::{ConnectionId, Room, connection::Connection};
use crate::api::{Game, Level, RoomConfig, Setup};
use std::cmp::Reverse;

impl<G: Game> Room<G> {
    /// Returns the level that is being played, in a game that has levels.
    pub fn level(&self) -> Option<&Level> {
        self.simulation.level()
    }

    /// Starts the game again on another level, if the connection that asks is in charge. That is the connected
    /// player with the greatest role and, among equals, the lowest seat. Call it between batches.
    pub fn choose_level(&mut self, id: ConnectionId, level: Level, seed: u64, now: f64) {
        // The players of a room that is held are still on their way back, so none of them is in charge yet.
        if self.is_held() {
            return;
        }
        let players = self.connections.iter().filter(|connection| connection.member.seat.is_some());
        let in_charge = players.min_by_key(|Connection { member, .. }| {
            (Reverse(self.session.ownership.role_of(&member.identity)), member.seat)
        });
        if in_charge.map(|connection| connection.id) != Some(id)
            || self.level().is_some_and(|current| current.spec().id() == level.spec().id())
        {
            return;
        }
        self.start_again(Some(level), self.simulation.config().clone(), seed, now);
    }

    /// Makes a new game for the same people.
    pub(super) fn start_again(&mut self, level: Option<Level>, config: RoomConfig, seed: u64, now: f64) {
        let setup = Setup::new(self.state().inputs.len() as u16, seed).on(level).with_config(config);
        self.simulation.start_again(&setup, self.session.seating.holders().map(|(seat, _)| seat), now);
        for (_, holder) in self.session.seating.holders_mut() {
            holder.run.forget_best_time();
            holder.run.forget_start();
            holder.is_in_match = false;
        }
        self.session.leavers.clear();
        for connection in self.connections.iter_mut() {
            connection.note_level_changed();
        }
    }
}
