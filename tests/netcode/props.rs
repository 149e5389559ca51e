//! Props, which are moving bodies that belong to no seat.

use super::*;
use warpback_core::{Game, Mirror, Place, Seats, Setup, Tick};

/// A game of one puck, which the first seat pushes.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Puck(Vec2);

impl Game for Puck {
    const NAME: &'static str = "puck";
    const SEATS: Seats = Seats::fixed(2);
    const PROPS: u16 = 1;
    type Input = Stick;
    type Command = ();
    type Event = ();
    type Replication = Mirror;

    fn new(_: &Setup) -> Self {
        Self(Vec2::ZERO)
    }

    fn step(&mut self, tick: &mut Tick<Self>) {
        self.0 += tick.input(Seat(0)).unwrap_or_default().tilt() * 4.0;
    }

    fn prop(&self, _: u16) -> Option<Place> {
        Some(Place::flat(self.0))
    }
}

#[test]
fn a_prop_is_drawn_smoothly_through_a_correction() {
    let mut stepper = Stepper::<Puck>::new(2, 1);
    stepper.add(named("Ann"), lag(0.0));
    stepper.add(named("Bob"), lag(200.0));
    stepper.run(3000);
    stepper.peers[0].controller = Box::new(|_, _, _| Stick::new(Vec2::X));
    let seen = |stepper: &Stepper<Puck>| {
        let state = stepper.peers[1].client.state().unwrap();
        assert_eq!(state.prop(1), None);
        Vec2::new(state.predicted.game.0.x, state.prop(0).unwrap().x)
    };
    let jumps = (0..1500).map(|_| {
        let before = seen(&stepper);
        stepper.run(1);
        (seen(&stepper) - before).abs()
    });
    let [in_state, drawn] = jumps.fold(Vec2::ZERO, Vec2::max).to_array();
    assert!(in_state > 40.0 && drawn < in_state / 3.0, "it jumped {in_state}, and was drawn to jump {drawn}");
    let [in_state, drawn] = seen(&stepper).to_array();
    assert!((in_state - drawn).abs() <= 4.1, "it ended at {in_state}, and was drawn at {drawn}");
}

/// Has Ann nudge the puck, while Bob's link stalls for `stall_ms`. Returns the share of Bob's last correction that is still
/// hidden on his screen after four frames.
fn share_hidden_after_a_nudge(stall_ms: f64) -> f32 {
    let mut stepper = Stepper::<Puck>::new(2, 1);
    stepper.add(named("Ann"), lag(0.0));
    stepper.add(named("Bob"), lag(100.0));
    stepper.run(3000);
    let stall_ends = stepper.now + stall_ms;
    stepper.peers[1].down.stall_until(stall_ends);
    for tilt in [Vec2::X, Vec2::ZERO] {
        stepper.peers[0].controller = Box::new(move |_, _, _| Stick::new(tilt));
        stepper.run(100);
    }
    let rest = stepper.room.state().game.0.x;
    let seen = |stepper: &Stepper<Puck>| {
        let state = stepper.peers[1].client.state().unwrap();
        (state.predicted.game.0.x, state.prop(0).unwrap().x)
    };
    stepper.run((stall_ends - stepper.now).max(0.0) as u32 + 80);
    let (in_state, before) = seen(&stepper);
    assert!(in_state == rest && (before - rest).abs() > 1.0, "{in_state} and {before}, for {rest}");
    stepper.run(67);
    (seen(&stepper).1 - rest) / (before - rest)
}

#[test]
fn a_correction_is_smoothed_for_longer_after_a_stall() {
    let [usual, after_stall] = [0.0, 400.0].map(share_hidden_after_a_nudge);
    assert!((0.45..0.55).contains(&usual) && (0.63..0.72).contains(&after_stall), "{usual}, {after_stall}");
}
