//! Human players in snake can find each other on the scoreboard and the map.

use super::*;
use warpback_core::Game;
use warpback_games::snake::Arena;

/// Returns an arena full of bots, in which the human players' snakes are too short to be among the leaders.
fn arena(people: usize) -> Stepper<Arena> {
    let mut stepper = Stepper::<Arena>::new(Arena::SEATS.usual(), 1);
    for _ in 0..people {
        stepper.add(named("Ann"), lag(0.0));
    }
    stepper.run(1500);
    stepper
}

fn confirmed_game(stepper: &Stepper<Arena>) -> &Arena {
    &stepper.peers[0].client.state().unwrap().confirmed.game
}

#[test]
fn sixteen_people_are_all_listed_and_mapped_even_out_of_sight_and_a_crowd_is_not() {
    let stepper = arena(16);
    let friends = (1..16).map(Seat);
    assert!(friends.clone().any(|seat| confirmed_game(&stepper).snake(seat).is_none()));
    for seat in friends {
        let standing = confirmed_game(&stepper).standing(seat).unwrap();
        assert!(standing.rank.unwrap() > 10 && standing.score >= 16.0 && !standing.finished, "{standing:?}");
        assert!(confirmed_game(&stepper).overview.friends.iter().any(|(friend, _)| *friend == seat));
    }
    let crowd = arena(17);
    assert!(
        confirmed_game(&crowd).standing(Seat(1)).is_none()
            && confirmed_game(&crowd).overview.friends.is_empty()
    );
}

#[test]
fn a_dead_friend_stays_on_the_list_until_they_leave() {
    let mut stepper = arena(2);
    while !stepper.peers[1].client.is_finished() {
        assert!(stepper.now < 200_000.0, "the friend never died");
        stepper.run(100);
    }
    stepper.run(1100);
    let (listed, truth) =
        (confirmed_game(&stepper).standing(Seat(1)), stepper.room.state().game.standing(Seat(1)));
    assert!(listed == truth && listed.unwrap().finished, "{listed:?}");
    assert!(confirmed_game(&stepper).overview.friends.iter().all(|(friend, _)| *friend != Seat(1)));

    stepper.peers[1].client.leave();
    stepper.run(1200);
    assert!(confirmed_game(&stepper).standing(Seat(1)).is_none_or(|bot| !bot.finished));
}
