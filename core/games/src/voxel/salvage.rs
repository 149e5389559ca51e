//! Makes the edits that a client's ghost never saw, because its link was lost or the relay crashed.
//!
//! They cannot be checked from the ghost's eye, since the ghost did not walk to where they were made. So they are held to
//! a range and a rate, within which a cheat gains less than by walking there.

use super::{Block, Land, referee::Referee, tuning::*};
use warpback_core::{Seat, math::IVec3};

/// How far from its ghost a player may have built, in metres: their reach, and three seconds' walk.
const RANGE: f32 = REACH + (3 * 60 * WALK) as f32 / METRE as f32;
/// A player may have this many edits salvaged at once, and earns one more in each `TICKS_AN_EDIT`.
const BURST: u32 = 24;
const TICKS_AN_EDIT: u32 = 60;

impl Referee {
    /// Makes the edits that are waiting. It is part of a tick, so that their notes reach the clients.
    pub fn make_salvaged_edits(&mut self, land: &mut Land) {
        for (seat, cell, wanted) in std::mem::take(&mut self.salvaged) {
            self.set_block(land, seat, cell, wanted);
        }
    }

    /// Queues those of a player's edits that are within the limits.
    pub fn salvage(&mut self, land: &Land, seat: Seat, edits: &[(IVec3, Block)]) {
        let now = self.log.tick;
        let Some(person) = &mut self.people[seat.index()] else { return };
        for &(cell, wanted) in edits {
            let rested_at = person.salvage_rested_at.max(now);
            let is_near = cell.as_vec3().distance(person.body.eye()) <= RANGE;
            let is_possible = || {
                (wanted == Block::Air || Block::HOTBAR.contains(&wanted))
                    && land.block(cell) != Block::Bedrock
            };
            if is_near && is_possible() && rested_at < now + BURST * TICKS_AN_EDIT {
                person.salvage_rested_at = rested_at + TICKS_AN_EDIT;
                self.salvaged.push((seat, cell, wanted));
            }
        }
    }
}
