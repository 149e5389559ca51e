//! Prediction and reconciliation: drift, the blending of small corrections, warps, and effects under rollback.

use super::*;
use warpback_core::{Game, driver::Sim};
use warpback_games::sumo::Event;

#[test]
fn a_lone_player_on_a_steady_link_has_no_drift_at_all() {
    for rtt_ms in [0.0, 50.0, 150.0, 300.0, 600.0] {
        assert_eq!(drift_over(&mut alone(rtt_ms), 30_000), 0.0, "at {rtt_ms} ms");
    }
}

#[test]
fn bots_are_predicted_exactly_and_cost_no_bytes() {
    let mut sim = Sim::default();
    (sim.players, sim.jitter_ms, sim.controls) = (1, 0, Some(warpback_core::Device::Keys));
    let found = sim.run::<Sumo>(|| ()).unwrap();
    assert_eq!(found.drift_p99, 0.0);
    assert!(found.down_bytes_per_client_s < 90.0, "{found:?}");
}

#[test]
fn a_press_shows_in_the_next_tick_whatever_the_delay() {
    let mut stepper = Stepper::<Sumo>::new(1, 1);
    stepper.add(named("Ann"), lag(200.0));
    stepper.run(SETTLED_MS);
    let tick = |stepper: &Stepper<Sumo>| stepper.peers[0].client.state().unwrap().predicted.tick;
    let pressed_at = tick(&stepper);
    stepper.peers[0].controller = Box::new(|_, _, _| push(Vec2::X));
    while tick(&stepper) == pressed_at {
        stepper.run(1);
    }
    assert!(stepper.peers[0].client.state().unwrap().predicted.game.balls[0].velocity.x > 0.0);
    assert_eq!(ball(&stepper, 0).velocity, Vec2::ZERO);
}

/// Keeps a player's input from the room for `missed_ms`. Returns the furthest that their drawn ball then jumps in one
/// frame.
fn largest_jump_after_a_missed_push(stepper: &mut Stepper<Sumo>, missed_ms: f64) -> f32 {
    stepper.add(named("Ann"), lag(0.0));
    stepper.run(SETTLED_MS + 1000);
    let direction = -ball(stepper, 0).position.normalize();
    stepper.peers[0].controller = Box::new(move |_, _, _| push(direction));
    stall(stepper, missed_ms);
    let drawn = |stepper: &Stepper<Sumo>| stepper.peers[0].client.state().unwrap().position(Seat(0)).unwrap();
    let jumps = (0..1300).map(|_| {
        let before = drawn(stepper);
        stepper.run(1);
        drawn(stepper).distance(before)
    });
    jumps.fold(0.0, f32::max)
}

#[test]
fn a_drift_under_the_threshold_is_blended() {
    let mut stepper = Stepper::new(1, 1);
    let jump = largest_jump_after_a_missed_push(&mut stepper, 280.0);
    let client = &mut stepper.peers[0].client;
    assert!((30.0..Sumo::WARP_THRESHOLD).contains(&client.take_peak_drift()));
    assert_eq!(client.stats().warps, 0);
    assert!(jump < 12.0, "{jump}");
}

#[test]
fn a_drift_past_the_threshold_is_one_snap_and_one_notice() {
    let mut stepper = Stepper::new(1, 1);
    let jump = largest_jump_after_a_missed_push(&mut stepper, 600.0);
    assert_eq!(stepper.peers[0].client.stats().warps, 1);
    assert_eq!(count(&stepper.peers[0], |notice| matches!(notice, Notice::Warp(drift) if *drift > 100.0)), 1);
    assert!(jump > 25.0, "{jump}");
}

#[test]
fn a_respawn_is_not_a_warp_and_each_run_ends_once() {
    let mut stepper = alone(150.0);
    stepper.peers[0].controller = Box::new(|_, _, _| push(Vec2::X));
    for _ in 0..3 {
        stepper.peers[0].client.again();
        stepper.run(5000);
    }
    let peer = &stepper.peers[0];
    assert_eq!(count(peer, |notice| matches!(notice, Notice::GameOver(_))), 3);
    assert_eq!(count(peer, |notice| matches!(notice, Notice::Playing)), 2);
    assert_eq!(count(peer, |notice| matches!(notice, Notice::Event(Event::Fell(..)))), 3);
    assert_eq!(peer.client.stats().warps, 0);
}

#[test]
fn a_hit_is_shown_once_however_often_rollback_replays_it() {
    let mut stepper = Stepper::<Sumo>::new(2, 1);
    for _ in 0..2 {
        stepper.add(named("Ann"), lag(300.0));
    }
    stepper.run(SETTLED_MS);
    stepper.peers[0].controller = Box::new(|game, _, _| match game.balls[0].last_touched_by {
        None => push((game.balls[1].position - game.balls[0].position).normalize()),
        Some(_) => Input::default(),
    });
    stepper.run(4000);
    for peer in &stepper.peers {
        assert_eq!(count(peer, |notice| matches!(notice, Notice::Event(Event::Hit(..)))), 1);
    }
}

#[test]
fn prediction_stops_a_second_past_the_last_batch() {
    let mut stepper = alone(100.0);
    stepper.run(2000);
    stepper.peers[0].down.stall_until(f64::MAX);
    stepper.run(3000);
    let state = stepper.peers[0].client.state().unwrap();
    assert_eq!(state.predicted.tick - state.confirmed.tick, 60);
}

#[test]
fn a_spectator_follows_the_room_and_takes_no_seat() {
    let mut stepper = alone(100.0);
    let watcher = stepper.add(JoinRequest { spectate: true, ..JoinRequest::default() }, lag(100.0));
    stepper.peers[watcher].controller = Box::new(|_, _, _| panic!("a spectator has no controls"));
    stepper.run(5000);
    let client = &stepper.peers[watcher].client;
    assert_eq!((client.seat(), client.people().len(), client.stats().desyncs), (None, 1, 0));
    assert!(lead(&stepper, watcher).abs() <= 4);
}
