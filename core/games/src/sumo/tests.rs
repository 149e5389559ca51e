//! Tests of sumo's rules and its bots.

use super::*;
use proptest::{prelude::*, test_runner::RngSeed};
use warpback_core::Rehearsal;

const A: Seat = Seat(0);
const B: Seat = Seat(1);

/// A game with no bots, and a person's ball at each of these positions.
fn staged(positions: &[Vec2]) -> Rehearsal<Sumo> {
    let mut game = Rehearsal::<Sumo>::new(positions.len() as u16, 1);
    for (seat, position) in (0..).map(Seat).zip(positions) {
        game.join(seat);
        let ball = &mut game.balls[seat.index()];
        (ball.position, ball.phase) = (*position, Phase::Playing);
    }
    game
}

fn hold(game: &mut Rehearsal<Sumo>, tilt: Vec2, turbo: bool) {
    game.hold(A, Input { stick: Stick::new(tilt), turbo });
}

fn speed(game: &Rehearsal<Sumo>) -> f32 {
    game.balls[0].velocity.length()
}

#[track_caller]
fn assert_near(found: f32, wanted: f32) {
    assert!((found - wanted).abs() < 1e-3, "{found} is not {wanted}");
}

#[test]
fn a_room_has_eight_balls_and_people_replace_bots() {
    assert_eq!((Sumo::TICK_HZ, Sumo::SEATS.usual(), Sumo::SEATS.most()), (60, 8, 32));
    let mut game = Rehearsal::<Sumo>::new(32, 1);
    let is_a_bot = |ball: &Ball| {
        ball.is_bot() && (0.3..=0.8).contains(&ball.mass) && (40.0..=70.0).contains(&ball.radius)
    };
    assert!(game.balls.iter().all(is_a_bot));
    game.join(A);
    let ball = &game.balls[0];
    assert_eq!((ball.radius, ball.mass, ball.is_bot(), game.balls.len()), (50.0, 1.0, false, 32));
    game.leave(A);
    assert!(is_a_bot(&game.balls[0]));
}

#[test]
fn top_speed_is_ten_or_fifteen_with_turbo_in_every_direction() {
    for way in [Vec2::X, Vec2::ONE, Vec2::new(-1.0, 1.0)] {
        for (turbo, top) in [(false, 10.0), (true, 15.0)] {
            let mut game = staged(&[Vec2::ZERO]);
            hold(&mut game, way, turbo);
            game.run(45);
            assert_near(speed(&game), top);
        }
    }
}

#[test]
fn friction_takes_a_tenth_each_tick_until_rest() {
    let mut game = staged(&[Vec2::ZERO]);
    game.balls[0].velocity = Vec2::new(3.0, 4.0);
    game.run(10);
    assert_near(speed(&game), 4.0);
    game.run(50);
    assert_eq!(speed(&game), 0.0);
}

#[test]
fn turbo_runs_out_and_recharges() {
    let mut game = staged(&[Vec2::ZERO]);
    hold(&mut game, Vec2::ZERO, true);
    game.run(60);
    assert!(game.balls[0].is_boosting);
    assert_eq!(game.run(59), []);
    hold(&mut game, Vec2::ZERO, false);
    game.run(121);
    assert_eq!(game.balls[0].turbo, TURBO_FULL);
}

#[test]
fn a_ball_falls_when_its_centre_leaves_and_its_time_is_its_score() {
    let mut game = staged(&[Vec2::X * 800.0]);
    game.run(120);
    assert_eq!(game.standing(A), Some(Standing::new(2.0)));
    game.balls[0].position.x = 800.1;
    assert_eq!(game.run(200), [Event::Fell(A, None)]);
    assert_eq!(game.standing(A), Some(Standing::new(2.0).finished(true)));
}

#[test]
fn again_works_only_after_a_fall() {
    let mut game = staged(&[Vec2::X * 790.0]);
    game.command(A, Again);
    assert!(game.balls[0].is_playing());
    hold(&mut game, Vec2::X, false);
    game.run(100);
    game.command(A, Again);
    assert_eq!(game.run(DROP_TICKS.into()), [Event::Landed(A)]);
}

#[test]
fn the_last_ball_to_touch_gets_the_knock_out() {
    let mut game = staged(&[Vec2::X * 500.0, Vec2::X * 700.0, Vec2::new(700.0, 99.0)]);
    game.run(1);
    assert_eq!(game.balls[1].last_touched_by, Some(Seat(2)));
    game.balls[2].position = Vec2::ZERO;
    game.balls[0].velocity = Vec2::X * 12.0;
    assert!(game.run(60).contains(&Event::Fell(B, Some(A))));
    assert_eq!(game.balls.iter().map(|ball| ball.knock_outs).collect::<Vec<_>>(), [1, 0, 0]);
}

#[test]
fn credit_lapses_on_the_platform_but_stays_after_a_fall() {
    for (seconds, credited) in [(3, Some(B)), (5, None), (20, None)] {
        let mut game = staged(&[Vec2::X * 780.0, Vec2::X * 681.0]);
        game.run(seconds * 60);
        hold(&mut game, Vec2::X, false);
        assert!(game.run(600).contains(&Event::Fell(A, credited)), "after {seconds} s");
        assert_eq!(game.balls[A].last_touched_by, credited);
        assert_eq!(game.balls[B].knock_outs, u32::from(credited.is_some()));
    }
}

#[test]
fn balls_on_one_point_part_with_no_nan() {
    let mut game = staged(&[Vec2::ZERO; 3]);
    game.run(30);
    let balls = &game.balls;
    assert!(balls.iter().all(|ball| ball.position.is_finite() && ball.velocity.is_finite()));
    assert!([(0, 1), (0, 2), (1, 2)].iter().all(|&(a, b)| balls[a].gap_to(&balls[b]) > -0.1));
}

#[test]
fn spawns_never_overlap_in_the_fullest_room() {
    let mut game = Rehearsal::<Sumo>::new(32, 4);
    let mut landings = 0;
    for _ in 0..20_000 {
        for event in game.run(1) {
            let Event::Landed(seat) = event else { continue };
            let others = game.balls().filter(|(other, ball)| *other != seat && ball.is_playing());
            assert!(others.map(|(_, ball)| ball.gap_to(&game.balls[seat.index()])).all(|gap| gap >= 0.0));
            landings += 1;
        }
    }
    assert!(landings > 200, "{landings}");
}

#[test]
fn bots_attack_and_do_not_fall_by_themselves() {
    for seed in 0..5 {
        let mut alone = Rehearsal::<Sumo>::new(1, seed);
        assert!(!alone.run(3600).iter().any(|event| matches!(event, Event::Fell(..))));

        let mut room = Rehearsal::<Sumo>::new(8, seed);
        room.join(A);
        let events = room.run(3600);
        assert!(
            events.iter().any(|event| matches!(event, Event::Fell(A, Some(_)))),
            "an idle player stayed on"
        );
        assert!(!events.iter().any(|event| matches!(event, Event::Fell(_, None))));
    }
}

#[test]
fn without_bots_only_people_have_balls_and_standings() {
    let mut game = Rehearsal::<Sumo>::with_options(8, 1, "bots=off");
    [A, B].into_iter().for_each(|seat| game.join(seat));
    game.leave(B);
    assert_eq!(game.run(600), [Event::Landed(A)]);
    assert!((1..8).map(Seat).all(|seat| game.standing(seat).is_none() && game.place(seat).is_none()));
    assert!(game.lobby().is_none() && game.standing(A).is_some_and(|it| it.score > 9.0));
}

fn stage(game: &Sumo) -> Stage {
    game.rounds.as_ref().unwrap().stage
}

fn standing_count(game: &Sumo) -> usize {
    game.balls.iter().filter(|ball| ball.is_standing()).count()
}

/// Each seat's wins and place, if its run is finished.
fn results<const N: usize>(game: &Sumo, seats: [Seat; N]) -> [Option<(f64, u32)>; N] {
    seats.map(|seat| game.standing(seat).filter(|it| it.finished).and_then(|it| Some((it.score, it.rank?))))
}

/// A round in a room with no lobby and no bots, in which this many people have just landed.
fn round_of(people: u16) -> Rehearsal<Sumo> {
    let mut game = Rehearsal::<Sumo>::with_options(8, 1, "bots=off&rounds=on");
    (0..people).for_each(|seat| game.join(Seat(seat)));
    assert_eq!(game.run(1 + u32::from(DROP_TICKS)).len(), people.into());
    game
}

fn push_out(game: &mut Rehearsal<Sumo>, seats: &[Seat]) {
    for seat in seats {
        game.balls[*seat].position = Vec2::from_angle(seat.0.into()) * 900.0;
    }
    game.run(1);
}

/// Steps to the end of the round, which must come within 45 seconds.
fn finish_round(game: &mut Rehearsal<Sumo>) -> Option<Seat> {
    for _ in 0..45 * 60 {
        let before = standing_count(game);
        game.run(1);
        assert!(standing_count(game) <= before, "somebody came back");
        if let Stage::Over(winner) = stage(game) {
            return winner;
        }
    }
    panic!("the round never ended");
}

#[test]
fn the_last_one_standing_wins_and_everyones_run_ends_then_with_their_place() {
    let (mut game, c) = (round_of(3), Seat(2));
    push_out(&mut game, &[c]);
    game.run(200);
    game.command(c, Again);
    game.run(1);
    assert_eq!((game.place(c), game.standing(c)), (None, Some(Standing::new(0))));
    game.balls[B].velocity = Vec2::X * 15.0;
    push_out(&mut game, &[A]);
    game.run(REST_TICKS - 1);
    assert_eq!(results(&game, [A, B, c]), [Some((0.0, 2)), Some((1.0, 1)), Some((0.0, 3))]);
    assert_eq!((stage(&game), game.leader()), (Stage::Over(Some(B)), Some(B)));
    game.run(1);
    assert_eq!((standing_count(&game), game.standing(B)), (3, Some(Standing::new(1))));
}

#[test]
fn falling_together_is_a_draw_and_the_next_round_begins_once_all_have_asked() {
    let mut game = round_of(2);
    push_out(&mut game, &[A, B]);
    assert_eq!(results(&game, [A, B]), [Some((0.0, 2)); 2]);
    for (seat, then) in [(A, Stage::Over(None)), (B, Stage::Fighting)] {
        game.command(seat, Again);
        game.run(1);
        assert_eq!(stage(&game), then);
    }
}

#[test]
fn every_round_ends_whether_people_idle_or_bots_fight() {
    finish_round(&mut round_of(2));
    for (seats, seed) in [(2, 1), (8, 2), (32, 3)] {
        let mut game = Rehearsal::<Sumo>::with_options(seats, seed, "rounds=on");
        for _ in 0..5 {
            while stage(&game) != Stage::Fighting {
                game.run(1);
            }
            assert_eq!((standing_count(&game), game.radius), (seats.into(), PLATFORM_RADIUS));
            finish_round(&mut game);
        }
    }
}

#[test]
fn someone_who_is_away_is_not_lifted_and_cannot_win() {
    let mut game = round_of(2);
    game.balls[A].position = Vec2::ZERO;
    game.shelter(A, true);
    assert_eq!(finish_round(&mut game), None);
    assert!(game.balls[A].is_playing());
    assert_eq!(results(&game, [A, B]), [Some((0.0, 2)); 2]);
    game.shelter(B, true);
    game.run(2 * REST_TICKS);
    assert_eq!(stage(&game), Stage::Over(None));
}

#[test]
fn one_person_practises_for_no_win_until_another_comes_and_a_third_sits_the_round_out() {
    let mut game = round_of(1);
    game.balls[A].position = Vec2::ZERO;
    assert_eq!(finish_round(&mut game), None);
    assert_eq!(results(&game, [A]), [Some((0.0, 1))]);
    game.run(REST_TICKS + 100);
    game.join(B);
    game.run(100);
    game.join(Seat(2));
    assert_eq!((standing_count(&game), game.standing(Seat(2))), (2, None));
    game.leave(A);
    game.run(1);
    assert_eq!(stage(&game), Stage::Over(Some(B)));
}

#[test]
fn in_a_private_room_the_lobby_starts_each_round_and_newcomers_watch_it() {
    let mut game = Rehearsal::<Sumo>::in_private(8, 1, "rounds=on");
    game.run(600);
    game.join(A);
    for _ in 0..2 {
        game.run(2 * REST_TICKS);
        assert!(stage(&game) != Stage::Fighting && !game.newcomers_watch());
        game.set_ready(A, true);
        game.run(3 * 60 + 1);
        assert!(standing_count(&game) == 8 && game.newcomers_watch());
        game.run(DROP_TICKS.into());
        push_out(&mut game, &[A]);
        let out_at = game.tick();
        finish_round(&mut game);
        assert!(game.tick() - out_at < 10 * 60, "the bots took too long");
        assert_eq!(results(&game, [A]), [Some((0.0, 8))]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn hits_are_elastic_and_act_along_the_normal_alone(
        angle in 0.0..6.3_f32, mass in 0.3..1.0_f32, v in prop::array::uniform4(-15.0..15.0_f32),
    ) {
        let normal = Vec2::from_angle(angle);
        let mut a = Ball::new(Vec2::ZERO, 50.0, 1.0, 0, None);
        let mut b = Ball::new(normal * 95.0, 50.0, mass, 0, None);
        (a.velocity, b.velocity) = (Vec2::new(v[0], v[1]), Vec2::new(v[2], v[3]));
        let kept = |a: &Ball, b: &Ball| {
            let momentum = a.velocity + b.velocity * mass;
            let energy = a.velocity.length_squared() + b.velocity.length_squared() * mass;
            [momentum.x, momentum.y, energy, a.velocity.perp_dot(normal), b.velocity.perp_dot(normal)]
        };
        let before = kept(&a, &b);
        prop_assert!(a.collide(&mut b).is_some());
        prop_assert!(before.iter().zip(kept(&a, &b)).all(|(before, after)| (before - after).abs() < 0.01));
        prop_assert!((b.velocity - a.velocity).dot(normal) >= -0.001 && a.gap_to(&b).abs() < 0.001);
    }
}

#[test]
fn every_machine_agrees() {
    warpback_core::sync_test::<Sumo>();
}
