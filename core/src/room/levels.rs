//! A room's level: telling pages of it, and changing it.

use super::{ConnectionId, Room, member::Flow};
use crate::{
    Game, Level, Setup,
    api::state::{Change, GameState},
    protocol::{ServerMessage, encode},
};

impl<G: Game> Room<G> {
    /// In a game that has levels.
    pub fn level(&self) -> Option<&Level> {
        self.level.as_ref()
    }

    /// Starts the game afresh on another level, if the member has the lowest seat of those who are here.
    /// Call it between beats.
    pub fn choose_level(&mut self, id: ConnectionId, level: Level, seed: u64) {
        let first = self.members.iter().filter_map(|member| Some((member.seat?, member.id))).min();
        if first.is_none_or(|(_, first)| first != id) || self.level().map(Level::spec) == Some(level.spec()) {
            return;
        }
        let setup = Setup::new(self.world.inputs.len() as u16, seed).on(Some(level.clone()));
        (self.world, self.level) =
            (GameState { tick: self.world.tick, ..GameState::new(&setup) }, Some(level));
        self.changes = self.seating.sitters().map(|(seat, _)| Change::Join(seat)).collect();
        self.seating.sitters_mut().for_each(|(_, sitter)| sitter.best_time = None);
        let told = self.level_notice();
        for member in &mut self.members {
            member.level.clone_from(&told);
            member.flow = if member.flow == Flow::Following { Flow::NeedsSnapshot } else { member.flow };
        }
    }

    pub(super) fn level_notice(&self) -> Option<Vec<u8>> {
        self.level
            .as_ref()
            .filter(|_| G::HAS_LEVELS)
            .map(|level| encode(&ServerMessage::Level(level.spec().clone())))
    }
}
