//! The last seconds' edits, so that a ghost can walk in the land as its page knew it.
//!
//! Without this, a wall or a hole that the page had not heard of would part an honest player from their ghost.

use super::{Block, Land, tuning::REACH};
use std::collections::VecDeque;
use warpback_core::{
    Seat,
    math::{IVec3, Vec3},
};

/// A ghost is at most 2.5 s behind the room, and its news 3 s behind that.
const KEPT_TICKS: u32 = 6 * 60;

/// An edit that a page made on its own screen, whether or not another's came first.
#[derive(Clone, Debug)]
pub struct Attempt {
    pub tick: u32,
    pub by: Seat,
    pub cell: IVec3,
    pub found: Block,
    pub wanted: Block,
}

/// In order of tick. People rest between edits, which bounds it.
#[derive(Clone, Debug, Default)]
pub struct Recent(VecDeque<Attempt>);

impl Recent {
    pub fn push(&mut self, attempt: Attempt) {
        while self.0.pop_front_if(|old| old.tick + KEPT_TICKS < attempt.tick).is_some() {}
        self.0.push_back(attempt);
    }

    /// The blocks within reach of `eye` on a page that had heard of the tick `seen`.
    pub fn as_seen<'a>(
        &self,
        land: &'a Land,
        (seat, seen): (Seat, u32),
        eye: Vec3,
    ) -> impl Fn(IVec3) -> Block + use<'a> {
        let mut otherwise: Vec<(IVec3, Block)> = Vec::new();
        let unheard = self.0.range(self.0.partition_point(|attempt| attempt.tick <= seen)..);
        for attempt in
            unheard.filter(|attempt| (attempt.cell.as_vec3() - eye).abs().max_element() < REACH + 2.0)
        {
            if attempt.by == seat {
                otherwise.insert(0, (attempt.cell, attempt.wanted));
            } else {
                otherwise.push((attempt.cell, attempt.found));
            }
        }
        // The page's own last edit of a cell comes first; failing that, what the oldest of the others found.
        move |cell| {
            otherwise.iter().find(|(at, _)| *at == cell).map_or_else(|| land.block(cell), |(_, block)| *block)
        }
    }
}
