//! What happens to a seat through reloads, hidden tabs and lost connections.

use super::*;
use warpback_core::driver::{CloseCode, Fault};

fn is_neutral(stepper: &Stepper<Sumo>) -> bool {
    stepper.room.state().input(Seat(0)) == Some(Input::default())
}

#[test]
fn a_reload_takes_the_ball_at_once_and_the_late_close_removes_nobody() {
    let mut stepper = alone(50.0);
    stepper.run(3000);
    let life = ball(&stepper, 0).life;
    let reloaded =
        stepper.add(JoinRequest { token: Some(token(&stepper.peers[0])), ..named("Ann") }, lag(50.0));
    stepper.run(200);
    assert_eq!(stepper.peers[0].fault, Some(Fault::REPLACED));
    stepper.room.leave(1, stepper.now);
    stepper.run(60_000);
    let client = &stepper.peers[reloaded].client;
    assert_eq!((client.seat(), ball(&stepper, 0).life), (Some(Seat(0)), life));
    assert_eq!((client.people()[0].name.as_str(), client.people()[0].away), ("Ann", false));
}

#[test]
fn a_lost_connection_keeps_the_seat_for_twenty_seconds() {
    let mut stepper = alone(50.0);
    let watcher = stepper.add(JoinRequest { spectate: true, ..JoinRequest::default() }, lag(0.0));
    stepper.run(3000);
    let life = ball(&stepper, 0).life;
    stepper.disconnect(0);
    stepper.run(19_000);
    assert!(is_neutral(&stepper) && stepper.peers[watcher].client.people()[0].away);
    stepper.connect(0);
    stepper.run(500);
    assert_eq!(drift_over(&mut stepper, 5000), 0.0);
    assert_eq!(ball(&stepper, 0).life, life);

    stepper.disconnect(0);
    stepper.run(20_200);
    assert!(ball(&stepper, 0).is_bot());
    assert_eq!(count(&stepper.peers[watcher], |notice| matches!(notice, Notice::Left(_))), 1);
}

#[test]
fn a_wrong_token_takes_nobodys_seat() {
    let mut stepper = alone(0.0);
    stepper.run(100);
    let thief = stepper.add(JoinRequest { token: Some("0".repeat(31)), ..named("Ann") }, lag(0.0));
    stepper.run(100);
    assert_eq!(stepper.peers[thief].fault.map(|fault| fault.0), Some(CloseCode::Full));
    assert_eq!(stepper.peers[0].fault, None);
}

#[test]
fn a_token_is_sent_to_its_owner_alone() {
    let mut stepper = Stepper::<Sumo>::new(8, 1);
    for _ in 0..2 {
        stepper.add(named("Ann"), lag(0.0));
    }
    stepper.run(1);
    stepper.run(15);
    stepper.peers[1].is_frozen = true;
    stepper.run(500);
    stepper.peers[0].client.chat("hello");
    stepper.run(500);
    stepper.connect(0);
    stepper.run(1000);
    let received: Vec<u8> =
        std::iter::from_fn(|| stepper.peers[1].down.receive(f64::MAX)).flat_map(|(_, bytes)| bytes).collect();
    let received = String::from_utf8_lossy(&received);
    assert!(received.contains("hello") && received.contains(&format!("{:032}", 2)));
    assert!(!received.contains(&token(&stepper.peers[0])));
}

#[test]
fn a_tab_hidden_or_frozen_for_minutes_goes_neutral_and_is_back_within_a_second() {
    for reports_hiding in [true, false] {
        let mut stepper = alone(150.0);
        stepper.run(3000);
        let set_hidden = |stepper: &mut Stepper<Sumo>, hidden| {
            let peer = &mut stepper.peers[0];
            peer.client.set_hidden(hidden && reports_hiding, peer.clock_ms);
        };
        set_hidden(&mut stepper, true);
        stepper.run(1);
        stepper.peers[0].is_frozen = true;
        stepper.run(1300);
        assert!(is_neutral(&stepper));
        stepper.run(300_000);

        let before = stepper.peers[0].down_bytes;
        stepper.peers[0].is_frozen = false;
        set_hidden(&mut stepper, false);
        stepper.run(1000);
        assert!(stepper.peers[0].down_bytes - before < 600, "a backlog built up");
        assert!((4..=12).contains(&lead(&stepper, 0)), "{}", lead(&stepper, 0));
        stepper.peers[0].client.again();
        assert_eq!(drift_over(&mut stepper, 5000), 0.0);
        assert_eq!(stepper.peers[0].client.stats().desyncs, 0);
    }
}

#[test]
fn a_slow_reader_is_cut_over_to_a_snapshot() {
    let mut stepper = alone(50.0);
    stepper.run(2000);
    stepper.peers[0].down.stall_until(62_000.0);
    let before = stepper.peers[0].down_bytes;
    stepper.run(60_500);
    assert!(stepper.peers[0].down_bytes - before < 800);
    assert!(lead(&stepper, 0).abs() < 10);
}

#[test]
fn a_link_that_dies_with_no_close_is_noticed_by_its_silence() {
    let mut stepper = alone(50.0);
    stepper.run(2000);
    stepper.peers[0].down.stall_until(f64::MAX);
    let is_cut_off_after = |stepper: &mut Stepper<Sumo>, ms| {
        stepper.run(ms);
        stepper.peers[0].client.is_cut_off(stepper.peers[0].clock_ms)
    };
    assert!(!is_cut_off_after(&mut stepper, 4000));
    assert!(is_cut_off_after(&mut stepper, 1100));
}
