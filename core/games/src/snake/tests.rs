//! Tests of snake's rules, its bots and its encodings.

use super::{contact::Bodies, pellets::Size, tuning::*, *};
use proptest::{prelude::*, test_runner::RngSeed};
use warpback_core::{Dice, Rehearsal, Things};

const A: Seat = Seat(0);
const B: Seat = Seat(1);

/// An arena with no bots and no food, and a person's snake for each `(head, way, length)`.
fn staged(snakes: &[(Vec2, Vec2, u32)]) -> Rehearsal<Arena> {
    let mut game = Rehearsal::<Arena>::new(snakes.len() as u16, 1);
    (0..snakes.len() as u16).for_each(|seat| game.join(Seat(seat)));
    game.snakes.clear();
    game.pellets = Pellets::with_every_patch();
    for (seat, &(head, way, length)) in (0..).map(Seat).zip(snakes) {
        game.snakes.push(Snake::new(seat, head, way, length, |_, _| 0.0));
    }
    game.with_referee(|referee, _| (referee.pellet_count, referee.waiting) = (usize::MAX / 2, Vec::new()));
    game
}

fn hold(game: &mut Rehearsal<Arena>, seat: Seat, steer: Steer, dash: bool) {
    game.hold(seat, Input { steer, dash });
}

/// Steps `ticks` ticks, and returns the snakes that died.
fn run(game: &mut Rehearsal<Arena>, ticks: u32) -> Vec<Snake> {
    let deaths = game.run(ticks).into_iter().filter_map(|event| match event {
        Event::Died(snake) => Some(snake),
        _ => None,
    });
    deaths.collect()
}

fn deaths(game: &mut Rehearsal<Arena>, ticks: u32) -> Vec<(Seat, Option<Seat>)> {
    run(game, ticks).iter().map(|snake| (snake.seat, snake.killer)).collect()
}

fn food(game: &Rehearsal<Arena>) -> Vec<(Vec2, Pellet)> {
    game.pellets_round(Vec2::ZERO, FIELD_RADIUS).collect()
}

fn full_field(seed: u64) -> Rehearsal<Arena> {
    Rehearsal::new(Arena::SEATS.usual(), seed)
}

#[test]
fn loops_tighten_to_the_given_radii() {
    for (length, tail_radius) in [(16, 31.7), (100, 23.5), (300, 11.5), (800, 1.9)] {
        let mut game = staged(&[(Vec2::ZERO, Vec2::X, length)]);
        hold(&mut game, A, Steer::RIGHT, false);
        run(&mut game, 3000);
        let lap: Vec<[Vec2; 2]> = (0..105)
            .map(|_| {
                run(&mut game, 1);
                [0, usize::MAX].map(|index| game.snakes[0].body.point(index))
            })
            .collect();
        let centre = lap.iter().map(|[head, _]| *head).sum::<Vec2>() / 105.0;
        for [head, tail] in lap {
            assert!((head.distance(centre) - 33.3).abs() < 0.2, "head at {}", head.distance(centre));
            assert!(
                (tail.distance(centre) - tail_radius).abs() < 1.5,
                "{length}: tail at {}",
                tail.distance(centre)
            );
        }
    }
}

#[test]
fn an_encircled_snake_is_squeezed_out() {
    // The captor's head keeps well clear of its prey, so only a tightening loop can reach it.
    let (centre, orbit) = (Vec2::Y * 33.3, 75.0);
    let [mut game, mut alone] = [(); 2].map(|()| {
        let mut game = staged(&[(Vec2::ZERO, Vec2::X, 16), (centre - Vec2::Y * orbit, Vec2::X, 800)]);
        hold(&mut game, A, Steer::RIGHT, false);
        game
    });
    alone.snakes.pop();
    assert_eq!(deaths(&mut alone, 3000), []);

    let mut dead = Vec::new();
    while dead.is_empty() && game.tick() < 3000 {
        let out = game.snakes[1].head() - centre;
        assert!(out.length() > orbit - 3.0);
        hold(&mut game, B, Steer::towards(out.perp() + out * (orbit - out.length()) * 0.1), false);
        dead = deaths(&mut game, 1);
    }
    assert_eq!(dead, [(A, Some(B))]);
    assert!(game.tick() > 235, "it was caught before the loop had closed");
}

#[test]
fn a_move_is_two_units_and_a_turn_six_hundredths() {
    let mut game = staged(&[(Vec2::ZERO, Vec2::X, 16)]);
    run(&mut game, 100);
    assert_eq!(game.snakes[0].head(), Vec2::X * 200.0);
    for (steer, turn) in [(Steer::RIGHT, 0.6), (Steer::LEFT, -0.6), (Steer::towards(Vec2::NEG_Y), -0.6)] {
        let before = game.snakes[0].direction();
        hold(&mut game, A, steer, false);
        run(&mut game, 10);
        assert!((before.angle_to(game.snakes[0].direction()) - turn).abs() < 0.001);
    }
    run(&mut game, 100);
    assert!(game.snakes[0].direction().distance(Vec2::NEG_Y) < 0.001);
}

#[test]
fn points_and_radius_follow_the_length() {
    for (length, points, radius) in
        [(16, 16, 4.0), (18, 18, 5.0), (99, 99, 7.0), (100, 100, 8.0), (500, 500, 10.0), (9000, 800, 10.0)]
    {
        let mut game = staged(&[(Vec2::ZERO, Vec2::X, 16)]);
        game.snakes[0].grains = length * GRAINS;
        run(&mut game, 900);
        assert_eq!((game.snakes[0].body.count(), game.snakes[0].radius()), (points, radius));
    }
}

#[test]
fn the_radius_is_the_given_formula_at_every_length() {
    let mut snake = Snake::new(A, Vec2::ZERO, Vec2::X, 16, |_, _| 0.0);
    for grains in 16 * GRAINS..2000 * GRAINS {
        snake.grains = grains;
        assert_eq!(
            snake.radius(),
            (4.0 * warpback_core::math::log10((grains as f32 / 20.0).min(500.0))).floor()
        );
    }
}

#[test]
fn a_dash_is_two_moves_costs_length_and_sheds_from_the_tail_at_every_length() {
    for length in [21, 300, 2000] {
        let mut game = staged(&[(Vec2::ZERO, Vec2::X, length)]);
        hold(&mut game, A, Steer::default(), true);
        for lap in 1..=10 {
            run(&mut game, 10);
            let tail = game.snakes[0].body.point(usize::MAX);
            assert_eq!(food(&game).len(), lap);
            assert!(
                food(&game).iter().any(|(at, pellet)| at.distance(tail) <= 4.0 && pellet.radius() == 2.0)
            );
        }
        assert_eq!((game.snakes[0].head().x, game.snakes[0].length()), (400.0, length - 5));
    }
}

#[test]
fn a_dash_never_takes_the_length_under_sixteen() {
    let mut game = staged(&[(Vec2::ZERO, Vec2::X, 17)]);
    hold(&mut game, A, Steer::default(), true);
    run(&mut game, 100);
    assert_eq!((game.snakes[0].head().x, game.snakes[0].grains), (240.0, 16 * GRAINS));
}

#[test]
fn eating_takes_the_pellet_and_adds_its_worth() {
    let mut game = staged(&[(Vec2::ZERO, Vec2::X, 16)]);
    for at in [Vec2::new(100.0, -5.0), Vec2::new(100.0, 40.0)] {
        let (patch, pellet) = Pellet::new(at, Size::Large, 0);
        game.pellets.patch_mut(patch).unwrap().push(pellet);
    }
    run(&mut game, 100);
    assert_eq!((game.snakes[0].length(), food(&game).len()), (18, 1));
}

#[test]
fn a_head_dies_on_a_body_and_leaves_pellets_and_the_kill_is_counted() {
    let mut game = staged(&[(Vec2::new(0.0, -40.0), Vec2::Y, 100), (Vec2::X * 100.0, Vec2::X, 200)]);
    assert_eq!(deaths(&mut game, 30), [(A, Some(B))]);
    assert_eq!(food(&game).iter().map(|(_, pellet)| pellet.grains()).sum::<u32>(), 60 * GRAINS);
    assert_eq!(game.standing(A), Some(Standing::new(100.0).finished(true)));
    assert_eq!(game.standing(B), Some(Standing::new(200.0).tallied(1)));
    game.command(A, Again);
    game.command(B, Again);
    run(&mut game, 1);
    assert_eq!([A, B].map(|seat| game.standing(seat).unwrap().score), [16.0, 200.0]);
}

#[test]
fn both_die_head_on_and_the_wall_kills() {
    let mut game = staged(&[
        (Vec2::ZERO, Vec2::X, 16),
        (Vec2::X * 101.0, Vec2::NEG_X, 600),
        (Vec2::Y * 4950.0, Vec2::Y, 16),
    ]);
    let mut dead = deaths(&mut game, 60);
    dead.sort();
    assert_eq!(dead, [(A, Some(B)), (B, Some(A)), (Seat(2), None)]);
}

#[test]
fn the_thinnest_snake_cannot_be_dashed_through() {
    for step in 0..40 {
        let start = Vec2::new(step as f32 * 0.1, -14.0 - step as f32 * 0.1);
        let mut game = staged(&[(start, Vec2::Y, 17), (Vec2::X * 10.0, Vec2::X, 16)]);
        hold(&mut game, A, Steer::default(), true);
        assert_eq!(deaths(&mut game, 10), [(A, Some(B))]);
    }
}

#[test]
fn the_field_keeps_its_snakes_and_pellets_and_spawns_are_safe() {
    let mut game = full_field(1);
    assert_eq!((game.living().count(), food(&game).len()), (500, 15_000));
    for seat in (0..300).map(Seat) {
        game.join(seat);
        while game.snake(seat).is_none() && game.tick() < 400 {
            run(&mut game, 1);
        }
        let own = game.snake(seat).unwrap();
        let others = game.living().filter(|other| other.seat != seat && other.life < own.life);
        assert!(others.flat_map(|other| other.body.points()).all(|point| point.distance(own.head()) > 150.0));
        assert!(own.length() == 16 && own.head().length() < 4700.0);
        assert!(game.living().count() >= 500 && food(&game).len() >= 15_000);
    }
    (0..300).for_each(|seat| game.leave(Seat(seat)));
    run(&mut game, 400);
    assert!(game.snakes.iter().all(|snake| snake.is_bot) && game.living().count() == 500);
}

#[test]
fn a_friend_starts_near_a_friend_and_neutral_input_is_never_fatal_in_the_first_three_seconds() {
    let (mut game, mut gaps, mut early_deaths) = (full_field(2), Vec::new(), 0);
    for _ in 0..20 {
        for seat in [A, B] {
            game.join(seat);
            while game.snake(seat).is_none() {
                run(&mut game, 1);
            }
        }
        gaps.push(game.snakes[0].head().distance(game.snakes[1].head()));
        early_deaths += run(&mut game, 175).iter().filter(|snake| !snake.is_bot).count();
        [A, B].into_iter().for_each(|seat| game.leave(seat));
        run(&mut game, 3);
    }
    assert!(gaps.iter().all(|gap| *gap < 710.0) && gaps.iter().sum::<f32>() < 20.0 * 400.0, "{gaps:?}");
    assert_eq!(early_deaths, 0);
}

#[test]
fn bots_eat_dodge_and_hunt_out_of_phase() {
    let mut game = full_field(3);
    let (mut dead, mut most_plans, mut dashes) = (Vec::new(), 0, 0);
    for _ in 0..3600 {
        dead.extend(run(&mut game, 1));
        most_plans =
            most_plans.max(game.notes().iter().filter(|(_, note)| matches!(note, Note::Steer(_))).count());
        dashes += game.living().filter(|snake| snake.is_dashing).count();
    }
    let mut lengths: Vec<u32> = game.living().map(Snake::length).collect();
    lengths.sort_unstable();
    let on_walls = dead.iter().filter(|snake| snake.killer.is_none()).count();
    assert!(lengths[250] > 80, "the median bot is {} long", lengths[250]);
    assert!((50..400).contains(&dead.len()) && on_walls < 10, "{} died, {on_walls} on the wall", dead.len());
    assert!(most_plans < 50 && dashes > 3600 * 10, "{most_plans} plans at once, {dashes} dashes");
}

#[test]
fn a_body_is_sent_exactly_in_about_a_byte_a_point() {
    let mut game = full_field(4);
    run(&mut game, 1000);
    let bodies = || game.living().map(|snake| &snake.body).filter(|body| body.count() >= 100);
    assert!(bodies().all(|body| Body::try_from(Vec::from(body.clone())).as_ref() == Ok(body)));
    let (bytes, points) =
        bodies().fold((0, 0), |sum, body| (sum.0 + Vec::from(body.clone()).len(), sum.1 + body.count()));
    assert!(points > 10_000 && bytes * 10 < 12 * points, "{bytes} bytes for {points} points");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

    #[test]
    fn the_grid_finds_the_collisions_that_brute_force_finds(seed: u64) {
        let (mut dice, mut spare, mut bodies) = (Dice::new(seed), Body::default(), Bodies::default());
        let centre = dice.in_disc(FIELD_RADIUS);
        let mut snakes: Vec<Snake> = (0..24)
            .map(|seat| {
                let length = [16, 17, 33, 100, 400, 900][dice.below(6) as usize];
                Snake::new(Seat(seat), centre + dice.in_disc(200.0), dice.in_disc(1.0), length, |_, _| 0.01)
            })
            .collect();
        let mut touches = 0;
        for tick in 0..60 {
            for snake in &mut snakes {
                if dice.chance(0.1) {
                    snake.plan = Input { steer: Steer::towards(dice.in_disc(1.0)), dash: dice.chance(0.4) };
                    snake.grow(dice.below(100));
                }
                snake.crawl(tick, &mut spare);
            }
            bodies.refill(&snakes);
            for (index, own) in snakes.iter().enumerate() {
                let by_brute_force = snakes.iter().position(|other| {
                    let reach = |index| (own.radius() + other.radius()) * contact::fatal_share(index);
                    other.seat != own.seat && other.body.points().enumerate().any(|(index, point)| point.distance_squared(own.head()) < reach(index) * reach(index))
                });
                prop_assert_eq!(bodies.touched_by(&snakes, index), by_brute_force);
                touches += usize::from(by_brute_force.is_some());
            }
        }
        prop_assert!(touches > 0);
    }

    #[test]
    fn every_note_survives_the_wire(value: u32, byte in 0..Steer::CODES, pellet: [u8; 3]) {
        for note in [
            Note::Steer(Steer(byte)), Note::Dash(value % 2 == 0), Note::Grew(value), Note::Resized(value), Note::Killed,
            Note::Faded(value % 2 == 0), Note::TurnedInwards,
            Note::Died(None), Note::Died(Some(Seat(value as u16))), Note::Eaten(pellet[0]), Note::Dropped(Pellet(pellet)),
        ] {
            prop_assert_eq!(Note::from(u64::from(note)), note);
        }
    }
}

#[test]
fn every_machine_agrees() {
    warpback_core::sync_test::<Arena>();
}

#[test]
fn a_grown_snake_that_keeps_fading_gains_nothing() {
    let mut game = Rehearsal::<Arena>::new(1, 1);
    game.join(A);
    while game.snakes.first().is_none_or(|own| !own.is_solid()) {
        game.run(1);
    }
    game.snakes[0].grains *= 4;
    let before = game.snakes[0].grains;
    for _ in 0..20 {
        for (is_sheltered, ticks) in [(true, 1), (false, 150)] {
            game.shelter(A, is_sheltered);
            game.run(ticks);
        }
    }
    assert!(game.snakes[0].is_alive && game.snakes[0].grains == before);
}

fn small_field(seed: u64) -> Rehearsal<Arena> {
    Rehearsal::in_private(SEATS, seed, "arena=small")
}

#[test]
fn a_small_arena_has_few_bots_and_keeps_them_and_its_food_inside_its_wall() {
    let mut game = small_field(1);
    assert_eq!((game.living().count(), food(&game).len(), game.radius()), (8, 600, 1000.0));
    let on_walls = run(&mut game, 7200).iter().filter(|snake| snake.killer.is_none()).count();
    assert!(on_walls < 4, "{on_walls} died on the wall");
    assert!(game.living().count() <= 8 && game.living().all(|snake| snake.head().length() < 1000.0));
    assert!(food(&game).len() >= 600 && food(&game).iter().all(|(at, _)| at.length() < 1000.0));
}

#[test]
fn in_a_small_arena_friends_start_seconds_apart_and_the_nearer_wall_kills() {
    for seed in 0..10 {
        let mut game = small_field(seed);
        [A, B].into_iter().for_each(|seat| game.join(seat));
        run(&mut game, 1);
        let [a, b] = [A, B].map(|seat| game.snake(seat).unwrap().head());
        assert!(a.distance(b) < 5.0 * 60.0 * 2.0 * MOVE);
        run(&mut game, 900);
        assert!(!game.snake(A).unwrap().is_alive);
    }
}

#[test]
fn a_crowd_in_a_small_arena_all_get_snakes_at_once_and_the_bots_make_way() {
    let (mut game, crowd) = (small_field(1), || (0..200).map(Seat));
    crowd().for_each(|seat| game.join(seat));
    for _ in 0..60 {
        crowd().for_each(|seat| game.command(seat, Again));
        run(&mut game, 1);
        assert!(crowd().all(|seat| game.snake(seat).is_some()));
        assert!(game.referee.as_ref().unwrap().waiting.is_empty());
        run(&mut game, 10);
    }
    assert!(game.living().all(|snake| !snake.is_bot));
}

#[test]
fn a_page_learns_the_size_of_the_field_from_the_overview() {
    let mut page = Arena::unseen();
    page.survey(small_field(1).overview(), None);
    assert_eq!(page.radius(), 1000.0);
    assert!(page.overview.giants.iter().any(|[head, ..]| head.share().length() > 0.25));
}
