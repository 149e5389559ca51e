//! Fault injection: each seed mixes delays, stalls, loss, the death of single sockets, drops, hidden tabs, clock skew,
//! restarts and moves, and then checks that they have recovered.

mod checks;
mod crowd;
mod restarting;

use checks::{Agree, Whole, as_printed, as_stored, same_checksum, same_things, stored_and_figures};
use crowd::Crowd;
use restarting::{Omission, Stop};
use std::panic::catch_unwind;
use warpback_core::Scripted;
use warpback_games::{
    bomber::Bomber,
    race::Race,
    snake::Arena,
    sumo::Sumo,
    voxel::{Land, Voxel},
};

/// The games that [`play`] knows.
pub const GAMES: [&str; 5] = ["sumo", "snake", "race", "bomber", "voxel"];
const FAULTY_MS: u32 = 15_000;
/// After the last stop, this covers the wait for players, the count, and ten seconds of play.
const RECOVERY_MS: u32 = 15_000;

/// A bug that is put into the test's own driver, to show that the checks can fail.
#[derive(Clone, Copy, PartialEq)]
pub enum PlantedBug {
    /// The room is not informed when a client leaves for good.
    LostClose,
    /// The room's game state is replaced without the clients' knowledge, just before the checks.
    SecretChange,
    /// A part of the game's state is left out of the checkpoint.
    Omission,
}

/// What the checks need to know of one game.
struct Subject<G: Scripted> {
    seats: u16,
    agree: Agree<G>,
    whole: Whole<G>,
    omission: Omission<G>,
}

/// Plays one seed. An error says what failed, and how to see it again.
pub fn play(game: &str, seed: u64, planted: Option<PlantedBug>) -> Result<(), String> {
    // Snake gets few seats, and so few bots, because bots would take most of the time and meet no fault.
    let played = catch_unwind(|| match game {
        "sumo" => {
            let omission = |game: &mut Sumo| game.balls.iter_mut().for_each(|ball| ball.life = 0);
            play_as(Subject { seats: 4, agree: same_checksum, whole: as_printed, omission }, seed, planted)
        }
        "snake" => {
            let omission = |game: &mut Arena| game.snakes.iter_mut().for_each(|snake| snake.life = 0);
            play_as(Subject { seats: 40, agree: same_things, whole: as_printed, omission }, seed, planted)
        }
        "race" => {
            let omission =
                |game: &mut Race| game.entries.iter_mut().for_each(|entry| entry.best_lap = Some(1));
            play_as(Subject { seats: 7, agree: same_checksum, whole: as_stored, omission }, seed, planted)
        }
        "bomber" => {
            let omission = |game: &mut Bomber| game.board.turn = 0;
            play_as(Subject { seats: 2, agree: same_checksum, whole: as_printed, omission }, seed, planted)
        }
        "voxel" => {
            let omission = |game: &mut Voxel| game.land = Land::new(0);
            play_as(
                Subject { seats: 8, agree: same_things, whole: stored_and_figures, omission },
                seed,
                planted,
            )
        }
        _ => Err(format!("the games are {GAMES:?}")),
    });
    played.unwrap_or(Err("it panicked".into())).map_err(|finding| {
        format!("{finding}; repeat it with: cargo run -p warpback-tests --bin faults -- {game} {seed}")
    })
}

fn play_as<G: Scripted>(
    Subject { seats, agree, whole, omission }: Subject<G>,
    seed: u64,
    planted: Option<PlantedBug>,
) -> Result<(), String> {
    let omission = (planted == Some(PlantedBug::Omission)).then_some(omission);
    let mut crowd = Crowd::<G>::new(seats, seed, planted == Some(PlantedBug::LostClose), omission);
    crowd.run(FAULTY_MS, true)?;
    // A restart would make up for a close that was lost.
    if planted != Some(PlantedBug::LostClose) {
        crowd.restart(Stop::Clean);
    }
    crowd.end_faults();
    crowd.run(RECOVERY_MS, false)?;
    if planted == Some(PlantedBug::SecretChange) {
        crowd.stepper.room.state_mut().game = G::new(&warpback_core::Setup::new(seats, !seed));
    }
    checks::agreement(&mut crowd, agree)?;
    checks::continuity(&crowd, whole)?;
    checks::seats(&crowd)?;
    checks::queues(&crowd)?;
    checks::emptying(crowd)
}
