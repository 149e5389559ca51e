//! Files that are no replays, or are too much of one, and those that earlier releases have written.

use super::verify;
use warpback_core::{
    Dice, ReplayError, Seat,
    driver::{Mismatch, ReplayFile, encode},
};
use warpback_games::{race::Race, sumo::Sumo};
use warpback_tests::replays::Recording;

/// Returns a replay of sumo that starts from a checkpoint.
fn sample() -> ReplayFile {
    let mut recording = Recording::<Sumo>::new(2, 1);
    while recording.replays.last().is_none_or(ReplayFile::is_from_start) {
        recording.play(6);
    }
    recording.replays.pop().unwrap()
}

#[test]
fn a_file_that_is_cut_anywhere_or_has_more_at_its_end_is_refused() {
    let bytes = sample().encode();
    for length in 0..bytes.len() {
        let expected = if length < 9 { ReplayError::NotAReplay } else { ReplayError::Damaged };
        assert_eq!(ReplayFile::decode(&bytes[..length]), Err(expected), "{length}");
    }
    assert_eq!(ReplayFile::decode(&[&bytes[..], b"\n"].concat()), Err(ReplayError::Damaged));
}

#[test]
fn each_kind_of_wrong_file_has_its_reason() {
    let replay = sample();
    let with = |change: fn(&mut ReplayFile)| {
        let mut changed = replay.clone();
        change(&mut changed);
        verify::<Sumo>(&changed.encode())
    };
    assert_eq!(with(|file| file.journal.resize(ReplayFile::MAX_BYTES, 0)), Err(ReplayError::TooLarge));
    assert_eq!(with(|file| file.checkpoint.resize(1 << 20, 0)), Err(ReplayError::TooLarge));
    assert_eq!(with(|file| file.header.last_tick += 60 * 3700), Err(ReplayError::TooLarge));
    assert_eq!(with(|file| file.header.last_tick = 0), Err(ReplayError::Damaged));
    assert_eq!(with(|file| file.header.seats = 9999), Err(ReplayError::Unfit));
    assert_eq!(with(|file| file.checkpoint.truncate(30)), Err(ReplayError::Unfit));
    assert_eq!(verify::<Race>(&replay.encode()), Err(ReplayError::OtherGame("sumo".into())));
    assert_eq!(ReplayFile::decode(b"WARPPLAY\x03"), Err(ReplayError::Newer(3)));
}

#[test]
fn a_journal_cannot_make_the_reader_work_without_end() {
    let replay = sample();
    let (first, last) = (replay.header.first_tick, replay.header.last_tick);
    let stops_at = |journal: Vec<u8>| match verify::<Sumo>(&ReplayFile { journal, ..replay.clone() }.encode())
    {
        Ok(Some(Mismatch::Checkpoint { tick } | Mismatch::Claim { tick, .. })) => tick,
        other => panic!("{other:?}"),
    };
    let (wait, whole_entry) = (0_u8, 8_u8);
    assert_eq!(stops_at(encode(&(wait, u32::MAX))), last);
    assert_eq!(stops_at([whole_entry, 1, 1, 7].repeat(1 << 20)), first);
    // These start a game of 65,535 seats, the second with its variant's number written in two bytes.
    for start in [&[whole_entry, 0][..], &[whole_entry, 0x80, 0]] {
        assert_eq!(stops_at([start, &encode(&(u16::MAX, 1_u64, false))].concat()), first);
    }
}

#[test]
fn random_damage_never_panics_and_never_verifies_as_another_result() {
    let (replay, mut dice) = (sample(), Dice::new(1));
    for _ in 0..1500 {
        let mut bytes = replay.encode();
        for _ in 0..=dice.below(3) {
            // Most of the changes are to the header and the checkpoint, where one byte means the most.
            let at = dice.below(700.min(bytes.len() as u32)) as usize;
            bytes[at] = dice.below(256) as u8;
        }
        if verify::<Sumo>(&bytes) == Ok(None) {
            let score = ReplayFile::decode(&bytes).unwrap().header.claims[0].score;
            assert_eq!(score, replay.header.claims[0].score);
        }
    }
}

/// The header and the ghost must be readable for good, whatever becomes of the rules.
#[test]
fn a_replay_in_format_1_opens() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/format-1.warpreplay");
    let bytes = std::fs::read(path).unwrap();
    let file = ReplayFile::decode(&bytes).unwrap();
    let (header, claim) = (&file.header, file.header.claims[0]);
    assert_eq!((header.provenance.game.as_str(), header.provenance.rules.version), ("race", 2));
    assert_eq!(header.name_at(Seat(1), claim.tick), Some("Script 2"));
    let trail = header.trail.as_ref().filter(|trail| trail.is_sound()).unwrap();
    let start_to_finish = trail.position(0.0).distance(trail.position(trail.seconds as f32));
    assert!(Some(trail.seconds) == claim.time && (5.0..40.0).contains(&start_to_finish));
    assert_eq!(ReplayFile::decode(&file.encode()).as_ref(), Ok(&file));
}
