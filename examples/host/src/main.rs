//! Serves the examples: `cargo run -p warpback-examples`.

use warpback_relay::{Arcade, assets};

fn main() -> std::process::ExitCode {
    Arcade::new()
        .title("Examples")
        .game::<tag::Tag>(assets!("tag"))
        .game::<four::Four>(assets!("four"))
        .game::<dots::Dots>(assets!("dots"))
        .main()
}

#[cfg(test)]
mod tests;
