//! Works out each game's fingerprint, by which changed rules are noticed even if their version has not been raised.

use super::GameEntry;
use std::{panic::catch_unwind, thread};
use warpback_core::{Checkpoints, Game, driver::fingerprint};

/// Plays every game's fixed match, side by side, since the relay's start waits for them.
pub fn take_fingerprints<'a>(games: impl Iterator<Item = &'a mut GameEntry>) {
    thread::scope(|scope| {
        for game in games {
            scope.spawn(|| game.rules.fingerprint = (game.take_fingerprint)());
        }
    });
}

/// Returns `None` if the fixed match says nothing of the rules, which are then told apart by their version alone.
pub fn fingerprint_of<G: Game>() -> Option<u32> {
    let Ok(first) = catch_unwind(fingerprint::<G>) else {
        tracing::warn!(game = G::NAME, "the rules panicked in a match with random controls");
        return None;
    };
    // Without checkpoints, what only the room steps need not be deterministic.
    let is_repeatable = Checkpoints::<G>::of().is_some()
        || catch_unwind(fingerprint::<G>).is_ok_and(|second| second == first);
    is_repeatable.then_some(first)
}
