//! Seeded mixes of all that goes wrong between pages and a room, and what must hold afterwards.

mod checks;
mod crowd;

use checks::{Agree, same_things, same_world};
use crowd::Crowd;
use std::panic::catch_unwind;
use warpback_core::Scripted;
use warpback_games::{bomber::Bomber, race::Race, snake::Arena, sumo::Sumo, voxel::Voxel};

/// Those that [`play`] knows.
pub const GAMES: [&str; 5] = ["sumo", "snake", "race", "bomber", "voxel"];
const FAULTY_MS: u32 = 15_000;
const MENDING_MS: u32 = 4000;

/// A bug in the driver, to show that the checks can fail.
#[derive(Clone, Copy, PartialEq)]
pub enum Planted {
    /// The room is not told when a page leaves for good.
    LostClose,
    /// The room's world changes behind the pages' backs, just before the checks.
    SecretChange,
}

/// Plays one seed. An error says what failed, and how to see it again.
pub fn play(game: &str, seed: u64, planted: Option<Planted>) -> Result<(), String> {
    // Snake has few seats here, and so few bots, which would take all the time and meet no fault.
    let played = catch_unwind(|| match game {
        "sumo" => play_as::<Sumo>(4, seed, planted, same_world),
        "snake" => play_as::<Arena>(40, seed, planted, same_things),
        "race" => play_as::<Race>(7, seed, planted, same_world),
        "bomber" => play_as::<Bomber>(2, seed, planted, same_world),
        "voxel" => play_as::<Voxel>(8, seed, planted, same_things),
        _ => Err(format!("the games are {GAMES:?}")),
    });
    played.unwrap_or(Err("it panicked".into())).map_err(|finding| {
        format!("{finding}; repeat it with: cargo run -p warpback-tests --bin faults -- {game} {seed}")
    })
}

fn play_as<G: Scripted>(
    seats: u16,
    seed: u64,
    planted: Option<Planted>,
    agree: Agree<G>,
) -> Result<(), String> {
    let mut crowd = Crowd::<G>::new(seats, seed, planted == Some(Planted::LostClose));
    crowd.run(FAULTY_MS, true)?;
    crowd.mend();
    crowd.run(MENDING_MS, false)?;
    if planted == Some(Planted::SecretChange) {
        crowd.stepper.room.state_mut().game = G::new(&warpback_core::Setup::new(seats, !seed));
    }
    checks::agreement(&mut crowd, agree)?;
    checks::seats(&crowd)?;
    checks::queues(&crowd)?;
    checks::emptying(crowd)
}
