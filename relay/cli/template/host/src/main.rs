//! The relay, with the game's page in it.

use warpback_relay::{Arcade, assets};

fn main() -> std::process::ExitCode {
    Arcade::new()
        .title("Dots")
        .game::<game::Dots>(assets!("game"))
        .main()
}
