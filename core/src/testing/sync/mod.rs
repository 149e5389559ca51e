//! The sync test, which checks that a game is deterministic and that its pages can follow its room.

mod fields;
mod mirror;
mod nearby;
mod random_players;

use crate::api::{Game, Ghosts, ModeVisitor, Things, TurnTaking, visit_mode};
use random_players::RandomPlayers;
use serde::{Serialize, de::DeserializeOwned};

/// A turn-based game is played for this many ticks in place of each second.
const TURNS_PER_SECOND: u32 = 10;

const HIDDEN_STATE: &str = "The rules read something that is not in their state: a static, a clock, a shared cell, or \
    the order of a HashMap or HashSet. Keep it in the state, take chance from a Dice there, and use BTreeMap.";

/// Checks that a game is deterministic, so that every machine will agree on it. Call it from a test.
///
/// People come, go, press controls and send commands at random, for two minutes of play, and briefly in the smallest
/// and the largest room. Each tick is run again after a rollback, and again from a snapshot, as a page that has just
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
#[doc(alias("determinism", "desync"))]
pub fn sync_test<G: Game>() {
    if let Err(finding) = visit_mode::<G, _>(SyncTest) {
        panic!("{} is out of sync {finding}", G::NAME);
    }
}

struct SyncTest;

impl<G: Game> ModeVisitor<G> for SyncTest {
    type Output = Result<(), String>;

    fn mirror(self) -> Self::Output
    where
        G: Serialize + DeserializeOwned,
    {
        mirror::test::<G>(G::TICK_HZ, |players, state| Ok(players.in_real_time(state)))
    }

    fn turns(self) -> Self::Output
    where
        G: TurnTaking,
    {
        mirror::test::<G>(TURNS_PER_SECOND, RandomPlayers::by_turns)
    }

    fn nearby(self) -> Self::Output
    where
        G: Things,
    {
        nearby::test::<G>(nearby::with_inputs)
    }

    fn ghost(self) -> Self::Output
    where
        G: Ghosts,
    {
        nearby::test::<G>(nearby::with_ghosts)
    }
}
