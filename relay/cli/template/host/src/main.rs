//! The relay: the authoritative server, which also serves the game's page.

use warpback_relay::{Arcade, assets};

fn main() -> std::process::ExitCode {
    Arcade::new()
        .title("Dots")
        .game::<game::Dots>(assets!("game"))
        .main()
}
