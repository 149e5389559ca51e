//! A turn-based match with many spectators. The `audience` benchmark times the same match.

use warpback_harness::{
    Relay,
    duel::{Duel, await_turn},
};

#[test]
fn a_match_ends_before_a_thousand_spectators_have_read_anything_and_they_then_catch_up() {
    let relay = Relay::start();
    let mut duel = Duel::start(&relay, 1000);
    let end = std::iter::repeat_with(|| duel.play()).find(|board| board.is_over()).unwrap();
    assert!(end.turn > 50);
    // The first spectator never reads, which must hold up nobody.
    for spectator in &mut duel.spectators[1..] {
        assert_eq!(await_turn(spectator, end.turn), end);
        assert_eq!((spectator.client.stats().snapshots, spectator.client.stats().desyncs), (1, 0));
    }
}
