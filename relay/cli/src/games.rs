//! The games that ship in this binary.

use anyhow::bail;
use warpback_core::{Game, Scripted};
use warpback_games::{snake::Arena, sumo::Sumo, voxel::Voxel};
use warpback_relay::{Arcade, assets};

pub fn arcade() -> Arcade {
    Arcade::new()
        .game::<Sumo>(assets!("sumo"))
        .game::<Arena>(assets!("snake"))
        .game::<Voxel>(assets!("voxel"))
}

/// A command that works on any one game.
pub trait GameCommand {
    fn run<G: Scripted>(&self) -> anyhow::Result<()>;
}

pub fn run(game: &str, command: &impl GameCommand) -> anyhow::Result<()> {
    match game {
        Sumo::NAME => command.run::<Sumo>(),
        Arena::NAME => command.run::<Arena>(),
        Voxel::NAME => command.run::<Voxel>(),
        _ => bail!(
            "there is no game called {game:?}; the games are: {}",
            [Sumo::NAME, Arena::NAME, Voxel::NAME].join(", ")
        ),
    }
}
