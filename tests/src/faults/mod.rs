//! Fault injection: each seed mixes delays, stalls, drops, hidden tabs and clock skew between clients and a room, and
//! then checks that they have recovered.

mod checks;
mod crowd;

use checks::{Agree, same_checksum, same_things};
use crowd::Crowd;
use std::panic::catch_unwind;
use warpback_core::Scripted;
use warpback_games::{bomber::Bomber, race::Race, snake::Arena, sumo::Sumo, voxel::Voxel};

/// The games that [`play`] knows.
pub const GAMES: [&str; 5] = ["sumo", "snake", "race", "bomber", "voxel"];
const FAULTY_MS: u32 = 15_000;
const RECOVERY_MS: u32 = 4000;

/// A bug that is put into the test's own driver, to show that the checks can fail.
#[derive(Clone, Copy, PartialEq)]
pub enum PlantedBug {
    /// The room is not informed when a client leaves for good.
    LostClose,
    /// The room's game state is replaced without the clients' knowledge, just before the checks.
    SecretChange,
}

/// Plays one seed. An error says what failed, and how to see it again.
pub fn play(game: &str, seed: u64, planted: Option<PlantedBug>) -> Result<(), String> {
    // Snake gets few seats, and so few bots, because bots would take most of the time and meet no fault.
    let played = catch_unwind(|| match game {
        "sumo" => play_as::<Sumo>(4, seed, planted, same_checksum),
        "snake" => play_as::<Arena>(40, seed, planted, same_things),
        "race" => play_as::<Race>(7, seed, planted, same_checksum),
        "bomber" => play_as::<Bomber>(2, seed, planted, same_checksum),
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
    planted: Option<PlantedBug>,
    agree: Agree<G>,
) -> Result<(), String> {
    let mut crowd = Crowd::<G>::new(seats, seed, planted == Some(PlantedBug::LostClose));
    crowd.run(FAULTY_MS, true)?;
    crowd.end_faults();
    crowd.run(RECOVERY_MS, false)?;
    if planted == Some(PlantedBug::SecretChange) {
        crowd.stepper.room.state_mut().game = G::new(&warpback_core::Setup::new(seats, !seed));
    }
    checks::agreement(&mut crowd, agree)?;
    checks::seats(&crowd)?;
    checks::queues(&crowd)?;
    checks::emptying(crowd)
}
