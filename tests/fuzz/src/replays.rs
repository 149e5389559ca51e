//! The fuzz target for replays' files.

use warpback_core::{
    Game, Scripted,
    driver::{Provenance, ReplayFile, Sim, Timeline, scripted_player},
};
use warpback_games::{bomber::Bomber, race::Race, sumo::Sumo};

/// An input may claim an hour of play, which is allowed and would only slow the fuzzer down.
const MAX_TICKS: u32 = 400;

/// Does what a viewer does with a file: checks it, seeks in it, and places its ghost.
pub fn replay(bytes: &[u8]) -> bool {
    let Ok(file) = ReplayFile::decode(bytes).inspect_err(|error| drop(error.to_string())) else {
        return false;
    };
    if let Some(trail) = file.header.trail.as_ref().filter(|trail| trail.is_sound()) {
        assert!([-1.0, 0.0, 0.3, 1e9].iter().all(|seconds| trail.position(*seconds).is_finite()));
    }
    watch::<Sumo>(&file) || watch::<Race>(&file) || watch::<Bomber>(&file)
}

fn watch<G: Game>(file: &ReplayFile) -> bool {
    let Ok(mut timeline) = Timeline::<G>::new(file.clone()) else { return false };
    let is_whole = timeline.index(MAX_TICKS);
    timeline.seek(timeline.last_tick());
    timeline.seek(timeline.first_tick());
    is_whole && timeline.mismatch().is_none()
}

pub fn replays() -> Vec<Vec<u8>> {
    [seeds::<Sumo>(), seeds::<Race>(), seeds::<Bomber>()].concat()
}

/// Returns a replay from the start of a match, and a later one that opens with a checkpoint.
fn seeds<G: Scripted>() -> Vec<Vec<u8>> {
    let provenance = Provenance { game: G::NAME.into(), ..Provenance::default() };
    let mut sim = Sim::default();
    (sim.players, sim.seconds) = (2, 2);
    let (_, from_start) =
        sim.record_with(scripted_player::<G>, provenance.clone(), || {}).expect("it is in range");
    let mut stepper = sim.stepper::<G>().expect("it is in range");
    stepper.run(5000);
    stepper.room.start_recording();
    stepper.run(1500);
    let later = stepper.room.replay_of_everything(provenance).expect("the room is recording");
    vec![from_start.encode(), later.encode()]
}
