//! The games that ship in this binary.

use anyhow::bail;
use warpback_core::{Game, Scripted};
use warpback_games::{snake::Arena, sumo::Sumo};
use warpback_relay::{Arcade, assets};

pub fn arcade() -> Arcade {
    Arcade::new().game::<Sumo>(assets!("sumo")).game::<Arena>(assets!("snake"))
}

/// A command that works on any one game.
pub trait GameCommand {
    fn run<G: Scripted>(&self) -> anyhow::Result<()>;
}

pub fn run(game: &str, command: &impl GameCommand) -> anyhow::Result<()> {
    match game {
        Sumo::NAME => command.run::<Sumo>(),
        Arena::NAME => command.run::<Arena>(),
        _ => bail!("there is no game called {game:?}; the games are: {}, {}", Sumo::NAME, Arena::NAME),
    }
}
