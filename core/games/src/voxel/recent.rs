//! Lag compensation for edits: the last few seconds' edits, with which a ghost can walk in the land as its client
//! knew it.
//!
//! Without this, a wall or a hole that the client had not received yet would separate an honest player from their
//! ghost.

use super::{Block, Land, tuning::REACH};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use warpback_core::{
    Seat,
    math::{IVec3, Vec3},
};

/// The ticks for which an edit is remembered. A ghost is at most 2.5 s behind the room, and what its client had
/// received is at most 3 s behind that.
const KEPT_TICKS: u32 = 6 * 60;

/// An edit that a client made on its own screen, whether or not another player's edit came first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attempt {
    pub tick: u32,
    pub by: Seat,
    pub cell: IVec3,
    /// The block that the room had in the cell just before.
    pub found: Block,
    pub wanted: Block,
}

/// The recent edits, in order of tick. The cooldown between a player's edits bounds their number.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Recent(VecDeque<Attempt>);

impl Recent {
    pub fn push(&mut self, attempt: Attempt) {
        while self.0.pop_front_if(|old| old.tick + KEPT_TICKS < attempt.tick).is_some() {}
        self.0.push_back(attempt);
    }

    /// Returns a look-up of the blocks within reach of `eye`, as they were on `seat`'s client when it had received
    /// the room's ticks up to `seen`.
    pub fn as_seen<'a>(
        &self,
        land: &'a Land,
        (seat, seen): (Seat, u32),
        eye: Vec3,
    ) -> impl Fn(IVec3) -> Block + use<'a> {
        let mut otherwise: Vec<(IVec3, Block)> = Vec::new();
        let unreceived = self.0.range(self.0.partition_point(|attempt| attempt.tick <= seen)..);
        for attempt in
            unreceived.filter(|attempt| (attempt.cell.as_vec3() - eye).abs().max_element() < REACH + 2.0)
        {
            if attempt.by == seat {
                otherwise.insert(0, (attempt.cell, attempt.wanted));
            } else {
                otherwise.push((attempt.cell, attempt.found));
            }
        }
        // The first match wins. That is the client's own latest edit of the cell, or failing that, the block that was
        // there before the oldest of the other players' edits.
        move |cell| {
            otherwise.iter().find(|(at, _)| *at == cell).map_or_else(|| land.block(cell), |(_, block)| *block)
        }
    }
}
