//! A player who is away, or who has only just come, is out of harm's way, but cannot use that to escape.

use crate::{alone, ball, lag, named, push};
use warpback_core::{
    Game, Seat,
    driver::Stepper,
    math::{IVec2, Vec2, Vec3},
};
use warpback_games::{
    snake::{self, Arena, Body, Steer, tuning::FIELD_RADIUS},
    sumo::{Sumo, tuning::PLATFORM_RADIUS},
    voxel::{self, Voxel},
};
use warpback_tests::{cuts::survivors, effort};

const ANN: Seat = Seat(0);

/// The ways in which a player can be away.
#[derive(Clone, Copy, Debug)]
enum Absence {
    Hidden,
    Closed,
    Silent,
}

const ABSENCES: [Absence; 3] = [Absence::Hidden, Absence::Closed, Absence::Silent];

fn go_away<G: Game>(stepper: &mut Stepper<G>, absence: Absence) {
    let peer = &mut stepper.peers[0];
    match absence {
        Absence::Hidden => peer.client.set_hidden(true, peer.clock_ms),
        Absence::Closed => stepper.disconnect(0),
        Absence::Silent => peer.is_frozen = true,
    }
}

fn come_back<G: Game>(stepper: &mut Stepper<G>) {
    let peer = &mut stepper.peers[0];
    peer.is_frozen = false;
    peer.client.set_hidden(false, peer.clock_ms);
    stepper.connect(0);
}

fn score<G: Game>(stepper: &Stepper<G>) -> f64 {
    stepper.room.state().game.standing(ANN).unwrap().score
}

fn is_over<G: Game>(stepper: &Stepper<G>) -> bool {
    stepper.room.state().game.standing(ANN).unwrap().finished
}

fn own_snake(stepper: &Stepper<Arena>) -> &snake::Snake {
    stepper.room.state().game.snake(ANN).unwrap()
}

/// Returns an arena in which Ann has turned circles until her snake has hatched.
fn hatched(seats: u16) -> Stepper<Arena> {
    let mut stepper = Stepper::<Arena>::new(seats, 1);
    stepper.add(named("Ann"), lag(0.0));
    stepper.peers[0].controller = Box::new(|_, _, _| snake::Input { steer: Steer::LEFT, dash: false });
    stepper.run(3500);
    assert!(own_snake(&stepper).is_solid());
    stepper
}

#[test]
fn nine_runs_in_ten_outlast_a_cut_of_ten_seconds_in_sumo() {
    for cuts in [200, 1000] {
        let survivors = survivors::<Sumo>(cuts);
        println!("sumo: {survivors} of {cuts}");
        assert!(survivors * 10 >= cuts * 9, "{survivors} of {cuts}");
    }
}

#[test]
fn nine_runs_in_ten_outlast_a_cut_of_ten_seconds_in_snake() {
    // A full arena is dear, so only a soak makes all 200 cuts.
    let cuts = effort(60, 200);
    let survivors = survivors::<Arena>(cuts);
    println!("snake: {survivors} of {cuts}");
    assert!(survivors * 10 >= cuts * 9, "{survivors} of {cuts}");
}

#[test]
fn a_ball_is_lifted_with_its_score_stopped_and_put_back_well_inside_the_ring() {
    for absence in ABSENCES {
        let mut stepper = alone(40.0);
        stepper.run(3000);
        stepper.peers[0].controller = Box::new(|_, _, _| push(Vec2::ZERO));
        stepper.run(200);
        let own = &mut stepper.room.state_mut().game.balls[0];
        (own.position, own.velocity) = (Vec2::X * (PLATFORM_RADIUS - 10.0), Vec2::ZERO);
        go_away(&mut stepper, absence);
        stepper.run(1500);
        let stopped = score(&stepper);
        stepper.run(8000);
        assert!(ball(&stepper, 0).is_lifted() && score(&stepper) == stopped, "{absence:?}");

        come_back(&mut stepper);
        stepper.run(2500);
        assert!(ball(&stepper, 0).is_lifted(), "{absence:?}: there is time to look round");
        stepper.run(1500);
        let own = ball(&stepper, 0);
        assert!(
            own.is_playing() && own.position.length() < 500.0 && score(&stepper) > stopped,
            "{absence:?}"
        );
    }
}

#[test]
fn going_away_does_not_save_a_ball_that_is_about_to_fall() {
    for (absence, short_of_edge) in ABSENCES.into_iter().flat_map(|it| [(it, 20.0), (it, 150.0), (it, 250.0)])
    {
        let mut stepper = alone(0.0);
        stepper.run(1500);
        stepper.room.state_mut().game.balls[0].position = Vec2::NEG_X * 200.0;
        stepper.peers[0].controller = Box::new(|_, _, _| push(Vec2::X));
        while ball(&stepper, 0).position.x < PLATFORM_RADIUS - short_of_edge {
            stepper.run(1);
        }
        go_away(&mut stepper, absence);
        stepper.run(3000);
        assert!(is_over(&stepper), "{absence:?}, {short_of_edge} short of the edge");
    }
}

#[test]
fn a_fall_is_excused_only_if_a_lost_link_held_the_push_that_caused_it() {
    let falls = |absence, short_of_edge: f32| {
        let mut stepper = alone(0.0);
        stepper.run(1500);
        stepper.room.state_mut().game.balls[0].position = Vec2::NEG_X * 200.0;
        // A thumb on a stick is never quite still.
        stepper.peers[0].controller =
            Box::new(|_, _, tick| push(Vec2::new(1.0, (tick / 3 % 2) as f32 * 0.2 - 0.1)));
        while ball(&stepper, 0).position.x < PLATFORM_RADIUS - short_of_edge {
            stepper.run(1);
        }
        go_away(&mut stepper, absence);
        stepper.run(3000);
        is_over(&stepper)
    };
    assert!(!falls(Absence::Silent, 300.0));
    assert!(falls(Absence::Silent, 120.0) && falls(Absence::Hidden, 250.0));
}

#[test]
fn a_newcomer_is_safe_for_eight_seconds_or_until_they_touch_a_control() {
    for touches_at in [2000, 8000] {
        let (mut sumo, mut arena) = (Stepper::<Sumo>::new(8, 1), Stepper::<Arena>::new(40, 1));
        sumo.add(named("Ann"), lag(40.0));
        arena.add(named("Ann"), lag(40.0));
        sumo.run(touches_at - 100);
        arena.run(touches_at - 100);
        assert!(ball(&sumo, 0).is_lifted() && score(&sumo) == 0.0);
        assert!(own_snake(&arena).is_faded && score(&arena) == 16.0);
        if touches_at < 8000 {
            sumo.peers[0].controller = Box::new(crate::circle);
            arena.peers[0].controller = Box::new(|_, _, _| snake::Input { steer: Steer::LEFT, dash: false });
        }
        sumo.run(800);
        arena.run(800);
        assert!(ball(&sumo, 0).is_playing() && !own_snake(&arena).is_faded, "{touches_at}");
        assert_eq!([sumo.peers[0].client.stats().desyncs, arena.peers[0].client.stats().desyncs], [0, 0]);
    }
}

#[test]
fn a_short_stall_shelters_nobody_for_longer_than_it_lasted() {
    let mut stepper = hatched(1);
    stepper.peers[0].controller = Box::new(|_, _, _| snake::Input::default());
    stepper.run(100);
    stepper.peers[0].up.stall_until(stepper.now + 900.0);
    stepper.run(1900);
    assert!(!own_snake(&stepper).is_faded);
}

#[test]
fn a_faded_snake_lies_still_and_comes_back_with_time_to_get_clear() {
    for absence in ABSENCES {
        let mut stepper = hatched(40);
        go_away(&mut stepper, absence);
        stepper.run(1500);
        let faded = own_snake(&stepper).clone();
        stepper.run(8000);
        assert!(
            faded.is_faded
                && (own_snake(&stepper).head(), own_snake(&stepper).length())
                    == (faded.head(), faded.length())
        );
        come_back(&mut stepper);
        stepper.run(500);
        let own = own_snake(&stepper);
        assert!(!own.is_faded && !own.is_solid() && own.head() != faded.head(), "{absence:?}");
        assert_eq!(stepper.peers[0].client.stats().desyncs, 0);
    }
}

#[test]
fn going_away_does_not_save_a_snake_that_is_about_to_hit_the_wall() {
    for absence in ABSENCES {
        let mut stepper = hatched(1);
        stepper.peers[0].controller =
            Box::new(|_, _, _| snake::Input { steer: Steer::towards(Vec2::X), dash: false });
        stepper.run(1500);
        let head = Vec2::X * (FIELD_RADIUS - 90.0);
        stepper.room.state_mut().game.snakes[0].body =
            Body::along((0..16).map(|at| head - Vec2::X * 2.0 * at as f32));
        go_away(&mut stepper, absence);
        stepper.run(2000);
        assert!(is_over(&stepper), "{absence:?}");
    }
}

#[test]
fn an_encircled_snake_does_not_fade() {
    let fades = |turns: f32| {
        let mut game = warpback_core::Rehearsal::<Arena>::new(2, 1);
        game.pin_lengths(|seat| if seat == ANN { 16 } else { 500 });
        game.join(ANN);
        game.run(200);
        let centre = game.snakes[0].head();
        let round =
            |at: u32| centre + Vec2::from_angle(at as f32 / 500.0 * turns * std::f32::consts::TAU) * 150.0;
        game.snakes[1].body = Body::along((0..500).map(round));
        game.shelter(ANN, true);
        game.run(1);
        game.snakes[0].is_faded
    };
    assert_eq!([0.5, 1.0].map(fades), [true, false]);
}

#[test]
fn zombies_lose_interest_but_not_in_time_to_save_someone_who_is_nearly_dead() {
    let outcome = |goes_away_at_health: u8| {
        let mut stepper = Stepper::<Voxel>::new(8, 1);
        stepper.room.state_mut().game.populate(0, &[IVec2::ZERO]);
        stepper.add(named("Ann"), lag(0.0));
        // Turning the head is a touch of the controls.
        stepper.peers[0].controller = Box::new(|_, _, tick| voxel::Input {
            look: voxel::Look::towards(Vec3::new(tick as f32 % 7.0, 0.0, 1.0)),
            ..Default::default()
        });
        stepper.run(1000);
        let health = |stepper: &Stepper<Voxel>| stepper.room.state().game.figure(0).unwrap().health;
        while health(&stepper) > goes_away_at_health {
            assert!(stepper.now < 60_000.0, "no zombie has struck");
            stepper.run(50);
        }
        go_away(&mut stepper, Absence::Hidden);
        stepper.run(15_000);
        is_over(&stepper)
    };
    assert_eq!([8, 2].map(outcome), [false, true]);
}
