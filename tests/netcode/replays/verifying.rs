//! A room's replays verify, and changed ones do not.

use super::verify;
use warpback_core::{
    Dice, Game, Rehearsal, Scripted,
    driver::{MarkKind, Mismatch, ReplayFile, Timeline},
};
use warpback_games::{bomber::Bomber, race::Race, sumo::Sumo};
use warpback_tests::{
    effort,
    replays::{Recording, across_restarts},
};

fn verifies_across_restarts<G: Scripted>(seeds: u64) {
    for seed in 1..=seeds {
        let recording = across_restarts::<G>(seed);
        for replay in &recording.replays {
            assert_eq!(verify::<G>(&replay.encode()), Ok(None), "{} with seed {seed}", G::NAME);
            assert_eq!(replay.header.claims.len(), 1);
        }
        assert!(recording.replays[0].is_from_start(), "{} with seed {seed}", G::NAME);
    }
}

#[test]
fn sumos_replays_verify_across_restarts() {
    verifies_across_restarts::<Sumo>(effort(20, 300));
}

#[test]
fn races_replays_verify_across_restarts() {
    verifies_across_restarts::<Race>(effort(12, 100));
}

#[test]
fn bombers_replays_verify_across_restarts() {
    verifies_across_restarts::<Bomber>(effort(20, 300));
}

#[test]
fn a_later_run_starts_from_a_checkpoint_just_before_it() {
    let mut recording = Recording::<Sumo>::new(4, 1);
    recording.play(120);
    let last = recording.replays.last().unwrap();
    assert!(!last.is_from_start() && last.header.began - last.header.first_tick < 600);
    assert_eq!(verify::<Sumo>(&last.encode()), Ok(None));
}

/// Changes one bit of the journal at a time. The checkpoint that is named must follow the change through the replay.
fn any_changed_entry_fails<G: Scripted>() {
    let replay = across_restarts::<G>(1).replays.pop().unwrap();
    let (mut dice, mut ticks) = (Dice::new(1), Vec::new());
    for share in 0..40 {
        let mut changed = replay.clone();
        changed.journal[replay.journal.len() * share / 40] ^= 1 << dice.below(8);
        ticks.push(verify::<G>(&changed.encode()).unwrap().expect("a changed journal has verified").tick());
    }
    let (first, last) = (replay.header.first_tick, replay.header.last_tick);
    assert!(ticks[2] - first < (last - first) / 2 && ticks[38] - first > (last - first) / 2, "{ticks:?}");
}

#[test]
fn a_changed_input_fails_and_names_the_first_checkpoint_after_it() {
    any_changed_entry_fails::<Sumo>();
    any_changed_entry_fails::<Race>();
    any_changed_entry_fails::<Bomber>();
}

#[test]
fn a_changed_score_time_seed_or_length_fails() {
    let replay = across_restarts::<Race>(1).replays.remove(0);
    let with = |change: fn(&mut ReplayFile)| {
        let mut changed = replay.clone();
        change(&mut changed);
        verify::<Race>(&changed.encode()).unwrap()
    };
    let claim = replay.header.claims[0];
    let wrong_claim = Some(Mismatch::Claim { tick: claim.tick, seat: claim.seat });
    assert_eq!(with(|file| file.header.claims[0].score += 1.0), wrong_claim);
    assert_eq!(with(|file| (file.header.claims[0].time, file.header.trail) = (Some(9.0), None)), wrong_claim);
    assert_eq!(with(|file| file.header.seed += 1), Some(Mismatch::Checkpoint { tick: 60 }));
    assert!(matches!(with(|file| file.header.claims[0].tick = u32::MAX), Some(Mismatch::Claim { .. })));
    assert!(matches!(
        with(|file| file.header.trail.as_mut().unwrap().seconds -= 1.0),
        Some(Mismatch::Trail { .. })
    ));
    assert!(with(|file| file.header.last_tick += 1).is_some());
    assert!(with(|file| file.journal.truncate(file.journal.len() - 5)).is_some());
}

#[test]
fn another_players_ghost_does_not_verify() {
    let mut recording = Recording::<Race>::new(2, 1);
    recording.play(60);
    let [mut one, other] = [0, 1].map(|index| recording.replays[index].clone());
    assert_ne!(one.header.claims[0].seat, other.header.claims[0].seat);
    let mut trail = other.header.trail.unwrap();
    trail.seconds = one.header.claims[0].time.unwrap();
    one.header.trail = Some(trail);
    assert!(matches!(verify::<Race>(&one.encode()), Ok(Some(Mismatch::Trail { .. }))));
}

#[test]
fn a_ghost_that_is_sped_up_or_moved_in_time_does_not_verify() {
    let mut recording = Recording::<Race>::new(1, 1);
    recording.play(60);
    let replay = recording.replays[0].clone();
    let honest = serde_json::to_value(&replay.header.trail).unwrap();
    let number = |field: &str| honest[field].as_u64().unwrap();
    let moved =
        |ticks| vec![("began", number("began") + ticks), ("first_tick", number("first_tick") + ticks)];
    let verdict = |changes: Vec<(&str, u64)>| {
        let (mut file, mut trail) = (replay.clone(), honest.clone());
        changes.into_iter().for_each(|(field, value)| trail[field] = value.into());
        file.header.trail = serde_json::from_value(trail).unwrap();
        verify::<Race>(&file.encode()).unwrap()
    };
    assert_eq!(verdict(Vec::new()), None);
    for changes in [vec![("tick_hz", 120)], vec![("began", number("began") - 1)], moved(1_000_000)] {
        assert!(matches!(verdict(changes.clone()), Some(Mismatch::Trail { .. })), "{changes:?}");
    }
}

#[test]
fn a_seek_either_way_gives_the_state_that_playing_to_there_does() {
    let replay = across_restarts::<Race>(2).replays.pop().unwrap();
    let mut timeline = Timeline::<Race>::new(replay.clone()).unwrap();
    while !timeline.index(100) {}
    let mut checksums = vec![timeline.state().checksum()];
    while timeline.step(&mut Vec::new()) {
        checksums.push(timeline.state().checksum());
    }
    assert_eq!(checksums.len() as u32, replay.header.last_tick - replay.header.first_tick + 1);
    let mut dice = Dice::new(1);
    for _ in 0..100 {
        let index = dice.below(checksums.len() as u32);
        timeline.seek(replay.header.first_tick + index);
        assert_eq!(timeline.state().checksum(), checksums[index as usize]);
    }
    let claim = replay.header.claims[0];
    let is_the_lap = |kind| kind == MarkKind::Time(claim.time.unwrap());
    assert!(timeline.marks().iter().any(|mark| mark.seat == claim.seat && is_the_lap(mark.kind)));
}

/// The fixture's checksums are of a state that has changed shape since. But its inputs must still decode, and must set
/// the same lap for as long as race's old times stay on its leaderboard.
#[test]
fn the_journal_of_a_replay_in_format_1_plays_to_its_end() {
    let bytes = include_bytes!("../../fixtures/format-1.warpreplay");
    let header = ReplayFile::decode(bytes).unwrap().header;
    let (race, claim) = (Rehearsal::<Race>::from_replay(bytes).unwrap(), header.claims[0]);
    assert_eq!(race.tick(), header.last_tick);
    assert_eq!(race.standing(claim.seat).unwrap().time, claim.time);
}
