//! A host that keeps some people out with a hook of its own, and prints each result.
//!
//! Run it with `cargo run --example hooks`.

use std::process::ExitCode;
use warpback_games::sumo::Sumo;
use warpback_relay::{Arcade, assets};

fn main() -> ExitCode {
    Arcade::new()
        .game::<Sumo>(assets!("sumo"))
        .on_join(|join| {
            let is_guest = join.subject.is_none();
            if is_guest && join.room.starts_with("members") {
                Err("This room is for members.".into())
            } else {
                Ok(())
            }
        })
        .on_result(|result| {
            for player in &result.players {
                eprintln!(
                    "{} scored {:.1} in {} as {}",
                    player.name, player.score, result.room, player.player
                );
            }
        })
        .main()
}
