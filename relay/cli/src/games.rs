//! The games that ship in this binary.

use anyhow::bail;
use warpback_core::{Game, Scripted};
use warpback_games::{
    race::{Race, course},
    snake::Arena,
    sumo::Sumo,
    voxel::Voxel,
};
use warpback_relay::{Arcade, assets};

pub fn arcade() -> Arcade {
    let arcade = Arcade::new()
        .game::<Sumo>(assets!("sumo"))
        .game::<Arena>(assets!("snake"))
        .game::<Race>(assets!("race"))
        .importer::<Race>(assets!("course"))
        .game::<Voxel>(assets!("voxel"));
    let add =
        |arcade: Arcade, (name, corners)| arcade.level::<Race>(name, course::sketch(corners).to_source());
    course::OWN_COURSES.into_iter().skip(1).fold(arcade, add)
}

/// A command that works on any one game.
pub trait GameCommand {
    fn run<G: Scripted>(&self) -> anyhow::Result<()>;
}

pub fn run(game: &str, command: &impl GameCommand) -> anyhow::Result<()> {
    match game {
        Sumo::NAME => command.run::<Sumo>(),
        Arena::NAME => command.run::<Arena>(),
        Race::NAME => command.run::<Race>(),
        Voxel::NAME => command.run::<Voxel>(),
        _ => bail!(
            "there is no game called {game:?}; the games are: {}",
            [Sumo::NAME, Arena::NAME, Race::NAME, Voxel::NAME].join(", ")
        ),
    }
}
