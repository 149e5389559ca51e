//! The results that a room reports for the leaderboard, and the counts that it reports for metrics.

use super::*;

fn take_results(stepper: &mut Stepper<Sumo>) -> Vec<(String, u32)> {
    stepper.room.take_events().runs.into_iter().map(|run| (run.name, run.standing.score as u32)).collect()
}

#[test]
fn each_run_of_a_player_is_reported_once_and_no_run_of_a_bot() {
    let mut stepper = Stepper::<Sumo>::new(8, 1);
    stepper.run(30_000);
    stepper.add(named("Ann"), lag(50.0));
    stepper.peers[0].controller = Box::new(|_, _, _| push(Vec2::X));
    for _ in 0..2 {
        stepper.run(60_000);
        let score = ball(&stepper, 0).survived / 60;
        assert_eq!(take_results(&mut stepper), [("Ann".into(), score)]);
        stepper.peers[0].client.again();
    }
}

#[test]
fn an_active_run_is_reported_when_its_seat_is_freed_or_its_room_closes() {
    let mut stepper = Stepper::<Sumo>::new(2, 1);
    for name in ["Ann", "Bo"] {
        let peer = stepper.add(named(name), lag(0.0));
        stepper.peers[peer].controller =
            Box::new(|_, _, tick| Input { turbo: tick == 100, ..Input::default() });
    }
    stepper.run(5000);
    stepper.disconnect(0);
    stepper.run(21_000);
    assert_eq!(take_results(&mut stepper), [("Ann".into(), 3)], "the score stopped when the link was lost");
    stepper.room.finish_all();
    assert_eq!(take_results(&mut stepper), [("Bo".into(), 24)]);
}

#[test]
fn a_run_with_no_input_is_not_ranked_even_after_one_that_had_some() {
    let mut stepper = Stepper::<Sumo>::new(8, 1);
    stepper.add(named("Ann"), lag(0.0));
    stepper.peers[0].controller = Box::new(|_, _, _| push(Vec2::X));
    stepper.run(20_000);
    assert_eq!(take_results(&mut stepper).len(), 1);
    stepper.peers[0].controller = Box::new(|_, _, _| Input::default());
    stepper.run(500);
    stepper.peers[0].client.again();
    stepper.add(named("Idle"), lag(0.0));
    stepper.run(5000);
    stepper.room.finish_all();
    let events = stepper.room.take_events();
    assert_eq!((events.runs.len(), events.matches.len()), (0, 2));
}

#[test]
fn the_room_counts_the_warps_and_desyncs_that_clients_report() {
    let mut stepper = alone(50.0);
    stepper.run(3000);
    stepper.peers[0].client.state_mut().unwrap().confirmed.game.balls[0].position.x += 150.0;
    stepper.run(3000);
    let (events, stats) = (stepper.room.take_events(), stepper.peers[0].client.stats());
    assert_eq!((events.warps, events.desyncs), (stats.warps.into(), 1));
    assert!(events.warps > 0);
}
