//! A player who leaves on purpose gives up the seat at once, with no grace period.

use super::*;
use warpback_core::driver::{ClientMessage, Moderation, Role, encode};
use warpback_games::bomber::{Bomber, Fate};

#[test]
fn a_seat_that_is_given_up_is_ranked_freed_and_passed_on_within_a_batch() {
    let mut stepper = Stepper::<Sumo>::new(2, 1);
    stepper.room.make_private(Some(first_player()));
    let [ann, bo] = ["Ann", "Bo"].map(|name| stepper.add(named(name), lag(0.0)));
    stepper.peers[ann].controller = Box::new(circle);
    stepper.run(5000);
    stepper.peers[ann].controller = Box::new(|_, _, _| Input::default());
    stepper.peers[ann].client.leave();
    stepper.run(2);
    stepper.disconnect(ann);
    stepper.run(55);

    let results = stepper.room.take_events().runs;
    assert_eq!(
        Vec::from_iter(results.iter().map(|run| (run.name.as_str(), run.standing.score as u32))),
        [("Ann", 4)]
    );
    assert!(ball(&stepper, 0).is_bot());
    assert_eq!(stepper.room.take_departed().len(), 1);
    assert_eq!(count(&stepper.peers[bo], |notice| matches!(notice, Notice::Left(_))), 1);
    assert_eq!(
        count(&stepper.peers[bo], |notice| matches!(
            notice,
            Notice::Moderation(Moderation { role: Role::StandIn, .. })
        )),
        1
    );

    stepper.connect(ann);
    stepper.run(500);
    assert_eq!(stepper.peers[ann].client.seat(), Some(Seat(0)));
    assert!(!ball(&stepper, 0).is_bot() && ball(&stepper, 0).survived == 0);
}

#[test]
fn someone_who_leaves_as_they_join_is_not_given_the_score_of_a_bot() {
    let mut stepper = Stepper::<Sumo>::new(1, 1);
    stepper.run(10_010);
    let ann = stepper.add(named("Ann"), lag(0.0));
    stepper.peers[ann].client.leave();
    stepper.run(10);
    assert_eq!(stepper.room.occupancy().players, 1);
    stepper.run(100);
    assert_eq!((stepper.room.occupancy().players, stepper.room.take_events().matches), (0, vec![]));
}

#[test]
fn leaving_a_turn_based_game_is_a_forfeit_at_once() {
    let mut stepper = Stepper::<Bomber>::new(2, 1);
    let [ann, bo] = ["Ann", "Bo"].map(|name| stepper.add(named(name), lag(0.0)));
    stepper.run(1000);
    stepper.peers[ann].client.leave();
    stepper.run(100);
    assert_eq!(stepper.room.state().game.board.fighters[0].fate, Some(Fate::Forfeited));
    assert!(stepper.peers[bo].client.is_finished());
}

#[test]
fn the_leave_message_is_numbered_after_those_that_released_clients_send() {
    assert_eq!(encode(&ClientMessage::<Sumo>::Leave), [12]);
}
