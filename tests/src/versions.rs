//! An arcade for testing a version mismatch. Its `export` writes the first release's site, and its `serve` runs the
//! second release's relay, unless the variable `RELEASE` is `first`.

use std::{env, process::ExitCode};
use warpback_relay::{Arcade, assets};
use warpback_versions::Slide;

fn main() -> ExitCode {
    if env::args().nth(1).as_deref() == Some("export") || env::var("RELEASE").as_deref() == Ok("first") {
        Arcade::new().game::<Slide<1>>(assets!("first")).main()
    } else {
        Arcade::new().game::<Slide<2>>(assets!("second")).main()
    }
}
