//! Measures how large replays are. These are counts, not timings; `tests/browser/replay-bench.js` times the viewer.

use warpback_core::{Scripted, driver::ReplayFile};
use warpback_games::{bomber::Bomber, race::Race, sumo::Sumo};
use warpback_tests::replays::Recording;

const SEEDS: u64 = 10;
const MOST_BYTES_OF_A_RACE: usize = 50_000;

/// Plays until it `is_done`, and returns the last replay.
fn replay<G: Scripted>(people: u16, seed: u64, is_done: impl Fn(&Recording<G>) -> bool) -> ReplayFile {
    let mut recording = Recording::<G>::new(people, seed);
    while !is_done(&recording) {
        recording.play(1);
    }
    recording.replays.pop().expect("a run has ended")
}

/// Prints the sizes, and returns the largest.
fn report(title: &str, replays: impl Iterator<Item = ReplayFile>) -> usize {
    let measure = |file: ReplayFile| (file.encode().len(), file.header.last_tick - file.header.first_tick);
    let (sizes, ticks): (Vec<_>, Vec<_>) = replays.map(measure).unzip();
    let (mean, most) = (sizes.iter().sum::<usize>() / sizes.len(), sizes.iter().copied().max().unwrap_or(0));
    println!(
        "{title}: {mean} bytes on average and {most} at most, for {} ticks",
        ticks.iter().sum::<u32>() / SEEDS as u32
    );
    most
}

fn main() {
    let have_all_finished = |recording: &Recording<Race>| {
        let endings = recording.replays.iter().filter(|file| file.header.cue == file.header.began);
        endings.count() >= 7
    };
    let race =
        report("A three-lap race of 7 people", (1..=SEEDS).map(|seed| replay(7, seed, have_all_finished)));
    report(
        "A run of sumo among 8 people",
        (1..=SEEDS).map(|seed| replay::<Sumo>(8, seed, |it| it.replays.len() >= 30)),
    );
    report(
        "A game of bomber",
        (1..=SEEDS).map(|seed| replay::<Bomber>(2, seed, |it| !it.replays.is_empty())),
    );
    assert!(race <= MOST_BYTES_OF_A_RACE, "a race is over {MOST_BYTES_OF_A_RACE} bytes");
}
