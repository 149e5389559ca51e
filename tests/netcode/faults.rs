//! The first few seeds of fault injection. The `faults` binary plays any range of them.

use warpback_tests::faults::{GAMES, PlantedBug, play};

#[test]
fn every_game_comes_through_its_faults() {
    for (game, seed) in GAMES.into_iter().flat_map(|game| (1..=10).map(move |seed| (game, seed))) {
        assert_eq!(play(game, seed, None), Ok(()));
    }
}

#[test]
fn a_planted_bug_is_caught_with_the_command_that_repeats_it() {
    for game in GAMES {
        for (planted, cause) in [
            (PlantedBug::LostClose, "a seat has leaked"),
            (PlantedBug::SecretChange, "page "),
            (PlantedBug::Omission, "a restart has changed"),
        ] {
            let finding = play(game, 1, Some(planted)).expect_err(&format!("{game}: {cause}"));
            assert!(
                finding.starts_with(cause) && finding.ends_with(&format!("faults -- {game} 1")),
                "{finding}"
            );
        }
    }
}
