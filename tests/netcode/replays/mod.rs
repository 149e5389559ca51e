//! Replays: what a room cuts, what verifying one proves, and what is refused.

mod contents;
mod crashes;
mod files;
mod verifying;

use warpback_core::{
    Game, ReplayError,
    driver::{Mismatch, ReplayFile, Verifier},
};

/// Runs a replay from its bytes, and returns the first thing that differs, if anything does.
fn verify<G: Game>(bytes: &[u8]) -> Result<Option<Mismatch>, ReplayError> {
    let file = ReplayFile::decode(bytes)?;
    let mut verifier = Verifier::<G>::new(&file)?;
    while verifier.step(&file) {}
    Ok(verifier.mismatch())
}
