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
