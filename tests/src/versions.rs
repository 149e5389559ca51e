//! An arcade for testing a version mismatch. Its `export` writes the first release's site, and its `serve` runs the
//! second release's relay.

use std::{env, process::ExitCode};
use warpback_relay::{Arcade, assets};
use warpback_versions::Slide;

fn main() -> ExitCode {
    match env::args().nth(1).as_deref() {
        Some("export") => Arcade::new().game::<Slide<1>>(assets!("first")).main(),
        _ => Arcade::new().game::<Slide<2>>(assets!("second")).main(),
    }
}
