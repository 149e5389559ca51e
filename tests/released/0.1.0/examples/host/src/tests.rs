use four::Four;
use tag::Tag;
use warpback_core::{Game, Rehearsal, Seat, TurnTaking, sync_test};

#[test]
fn every_machine_agrees() {
    sync_test::<Tag>();
    sync_test::<Four>();
    sync_test::<dots::Dots>();
}

#[test]
fn the_examples_stay_short() {
    let count = |source: &str| {
        let lines = source.lines().map(str::trim);
        lines
            .filter(|line| !line.is_empty() && !line.starts_with("//"))
            .count()
    };
    let tag = count(include_str!("../../tag/src/lib.rs"));
    let four = count(include_str!("../../four/src/lib.rs"));
    assert!(tag <= 80 && four <= 100, "tag has {tag} lines, four {four}");
}

#[test]
fn the_bots_of_tag_catch_each_other() {
    let catches = Rehearsal::<Tag>::new(5, 1).run(60 * 60).len();
    assert!((6..40).contains(&catches), "{catches} in a minute");
}

#[test]
fn four_on_a_slant_win_and_a_full_column_is_refused() {
    let play = |columns: &[u8]| {
        let mut game = Rehearsal::<Four>::new(2, 1);
        for column in columns {
            game.make_move(Some(*column)).unwrap();
        }
        game
    };
    let won = play(&[0, 1, 1, 2, 2, 3, 2, 3, 3, 6, 3]);
    let scores = [0, 1].map(|seat| won.standing(Seat(seat)).unwrap().score);
    assert_eq!((won.mover(), scores), (None, [1.0, 0.0]));
    let mut full = play(&[0; 6]);
    assert_eq!(
        [0, 7].map(|column| full.make_move(Some(column))),
        [None, None]
    );
}
