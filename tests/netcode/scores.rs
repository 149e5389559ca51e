//! What the room hands in for ranking and for metrics.

use super::*;

fn finishes(stepper: &mut Stepper<Sumo>) -> Vec<(String, u32)> {
    stepper.room.take_events().results.into_iter().map(|go| (go.name, go.standing.score as u32)).collect()
}

#[test]
fn each_go_of_a_person_is_handed_in_once_and_no_bots() {
    let mut stepper = Stepper::<Sumo>::new(8, 1);
    stepper.run(30_000);
    stepper.add(named("Ann"), lag(50.0));
    stepper.peers[0].controller = Box::new(|_, _, _| push(Vec2::X));
    for _ in 0..2 {
        stepper.run(60_000);
        let score = ball(&stepper, 0).survived / 60;
        assert_eq!(finishes(&mut stepper), [("Ann".into(), score)]);
        stepper.peers[0].client.again();
    }
}

#[test]
fn a_running_go_is_handed_in_when_its_seat_is_freed_or_its_room_closes() {
    let mut stepper = Stepper::<Sumo>::new(2, 1);
    for name in ["Ann", "Bo"] {
        stepper.add(named(name), lag(0.0));
    }
    stepper.run(5000);
    stepper.disconnect(0);
    stepper.run(21_000);
    assert_eq!(finishes(&mut stepper), [("Ann".into(), 24)]);
    stepper.room.finish_all();
    assert_eq!(finishes(&mut stepper), [("Bo".into(), 25)]);
}

#[test]
fn the_room_counts_the_warps_and_desyncs_that_pages_report() {
    let mut stepper = alone(50.0);
    stepper.run(3000);
    stepper.peers[0].client.state_mut().unwrap().confirmed.game.balls[0].position.x += 150.0;
    stepper.run(3000);
    let (news, tally) = (stepper.room.take_events(), stepper.peers[0].client.stats());
    assert_eq!((news.warps, news.desyncs), (tally.warps.into(), 1));
    assert!(news.warps > 0);
}
