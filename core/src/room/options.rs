//! A room's options, and how its owner changes them between matches.

use super::{ConnectionId, Room};
use crate::{
    api::{Game, RoomConfig, check_options},
    protocol::{Role, ServerMessage},
};

impl<G: Game> Room<G> {
    /// Returns the room's options as a canonical query, which is empty if they are the defaults.
    pub fn options(&self) -> &str {
        &self.simulation.config().options
    }

    /// Starts the game again with other options, if the connection that asks is in charge and no match is under way.
    pub(super) fn set_options(&mut self, id: ConnectionId, typed: &str, now: f64) {
        let Some(asker) = self.connections.get(id) else { return };
        let is_in_charge = self.session.ownership.role_of(&asker.member.identity) > Role::Member;
        let is_allowed = is_in_charge && !self.session.admission.is_public && self.is_between_matches();
        let Some(options) = check_options(G::OPTIONS, typed).ok().filter(|_| is_allowed) else {
            return self.send_options(id, true);
        };
        if options == self.options() {
            return;
        } else if G::LASTS {
            // Only the driver can load the world into a new game.
            self.events.options = Some(options);
            return;
        }
        self.finish_all();
        for (_, holder) in self.session.seating.holders_mut() {
            holder.run.start_again();
        }
        let config = RoomConfig { options, ..self.simulation.config().clone() };
        let seed = self.seed().wrapping_add(self.state().tick.into());
        self.start_again(self.level().cloned(), config, seed, now);
        for id in Vec::from_iter(self.connections.iter().map(|connection| connection.id)) {
            self.send_options(id, false);
        }
    }

    pub(super) fn send_options(&mut self, id: ConnectionId, was_refused: bool) {
        let options = self.options().to_owned();
        if let Some(connection) = self.connections.get_mut(id) {
            connection.queue(&ServerMessage::Options { options, was_refused });
        }
    }

    /// An arena or a world has no matches, and so may start again at any time. So may a game that has one player.
    fn is_between_matches(&self) -> bool {
        let game = &self.state().game;
        let has_matches = !G::RESULT_PER_RUN && !G::LASTS && G::again().is_some();
        let playing = self.session.seating.holders().filter(|(_, holder)| holder.is_in_match).count();
        let is_under_way = match (game.lobby(), game.is_match_over()) {
            (Some(lobby), _) => lobby.is_playing(),
            (None, Some(is_over)) => !is_over && playing > 1,
            (None, None) => has_matches && playing > 1,
        };
        !is_under_way && !self.is_held()
    }
}
