//! Helpers that stage scenes for tests and benchmarks. They change the room's game state without recording notes, so
//! use them before clients have joined, or together with a respawn.

use super::{Block, Body, Land, Voxel, nearby::FIRST_CHUNK, tuning::SEATS, zombie::Zombie};
use warpback_core::{
    Seat,
    math::{IVec2, IVec3},
};

impl Voxel {
    /// Removes the bots, and replaces the zombies with `scattered` at random homes and one at each of `homes`.
    pub fn populate(&mut self, scattered: u16, homes: &[IVec2]) {
        let Some(referee) = &mut self.referee else { return };
        referee.company = 0;
        referee.scatter_zombies(scattered.min(FIRST_CHUNK - SEATS));
        let ids = SEATS + referee.zombies.len() as u16..FIRST_CHUNK;
        referee.zombies.extend(ids.zip(homes).map(|(id, home)| Zombie::new(id, *home)));
    }

    /// Edits every cell of the box from `first` to `last`, inclusive.
    pub fn fill(&mut self, first: IVec3, last: IVec3, block: impl Fn(IVec3) -> Block) {
        let Some(referee) = &mut self.referee else { return };
        let rows = (first.y..=last.y).flat_map(|y| (first.z..=last.z).map(move |z| (y, z)));
        for cell in rows.flat_map(|(y, z)| (first.x..=last.x).map(move |x| IVec3::new(x, y, z))) {
            let Some((chunk, index)) = Land::locate(cell) else { continue };
            referee.edit_count += u32::from(self.land.chunk(chunk).is_some_and(|it| !it.is_edited(index)));
            referee.unsaved.insert(chunk);
            self.land.set(cell, block(cell));
        }
    }

    /// Starts a seated person's next life in a cell.
    pub fn respawn_in(&mut self, seat: Seat, cell: IVec3) {
        if let Some(referee) = &mut self.referee {
            referee.spawn_as(seat, Body::standing_in(cell));
        }
    }
}
