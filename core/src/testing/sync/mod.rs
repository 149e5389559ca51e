//! The sync test: finds what would make a page and its room disagree, before a player does.

mod crowd;
mod fields;
pub mod mirrored;
pub mod nearby;

use crate::{Game, Replication};

const HIDDEN_STATE: &str = "The rules read something that is not in their state: a static, a clock, a shared cell, or \
    the order of a HashMap or HashSet. Keep it in the state, take chance from a Dice there, and use BTreeMap.";

/// Checks that every machine will agree on a game. Call it from a test.
///
/// People come, go, press controls and send commands at random, for two minutes of play, and briefly in the smallest
/// and the largest room. Each tick is run again after a rewind, and again from a snapshot, as a page that has just
/// joined runs it. A [`Nearby`](crate::Nearby) or [`Ghost`](crate::Ghost) game is played for 10 seconds, and its things
/// are compared after each message. Every run plays the same.
///
/// It runs natively, so it cannot see std's trigonometry, which clippy catches in a new project, or a `usize`
/// that passes 32 bits.
///
/// # Panics
/// With the first tick and field that differ, and the likely cause. Also at a NaN in the state, a state that is
/// too large to send, and a default move that is refused.
#[track_caller]
pub fn sync_test<G: Game>() {
    if let Err(finding) = G::Replication::sync_test() {
        panic!("{} is out of sync {finding}", G::NAME);
    }
}
