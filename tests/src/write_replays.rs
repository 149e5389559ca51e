//! `write_replays SEEDS DIR` writes replays of sumo, race and bomber that run through restarts of their rooms, so that a
//! browser test can verify them in wasm.

use std::{env, fs, path::Path};
use warpback_core::{Scripted, driver::ReplayFile};
use warpback_games::{bomber::Bomber, race::Race, sumo::Sumo};
use warpback_tests::replays::across_restarts;

fn write<G: Scripted>(seed: u64, folder: &Path) -> std::io::Result<()> {
    let recording = across_restarts::<G>(seed);
    let spanning = recording.replays.iter().rfind(|replay| recording.spans_restart(replay));
    let path = folder.join(format!("{}-{seed}.{}", G::NAME, ReplayFile::EXTENSION));
    fs::write(path, spanning.expect("the match went on until there was one").encode())
}

fn main() -> anyhow::Result<()> {
    let [_, seeds, folder] = &env::args().collect::<Vec<_>>()[..] else {
        anyhow::bail!("usage: write_replays SEEDS DIR");
    };
    for seed in 1..=seeds.parse()? {
        for write in [write::<Sumo>, write::<Race>, write::<Bomber>] {
            write(seed, Path::new(folder))?;
        }
    }
    Ok(())
}
