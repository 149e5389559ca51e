//! Tests of race's rules, its bots and its course tables.

use super::{course::*, *};
use warpback_core::Rehearsal;

const ANN: Seat = Seat(0);
const BOB: Seat = Seat(1);
const GAS: Input = Input { steer: 0, gas: true, brake: false, drift: false, rescue: false };

/// Two straights of 300 m that run opposite ways, with 5 m of grass between them.
fn paperclip() -> Grid {
    sketch(&[
        [0, 0, 15],
        [30, 0, 15],
        [300, 0, 15],
        [330, 0, 15],
        [330, 20, 15],
        [300, 20, 15],
        [30, 20, 15],
        [0, 20, 15],
    ])
}

fn on_course(seats: u16, grid: &Grid) -> Rehearsal<Race> {
    Rehearsal::on_level(seats, 1, grid.to_source(), false).unwrap()
}

fn hold(game: &mut Rehearsal<Race>, input: Input, ticks: u32) {
    game.hold(ANN, input);
    game.run(ticks);
}

/// A race that Ann has joined, stepped to the green light.
fn started(seats: u16, grid: &Grid) -> Rehearsal<Race> {
    let mut game = on_course(seats, grid);
    game.join(ANN);
    hold(&mut game, GAS, 2);
    hold(&mut game, Input::default(), COUNTDOWN_TICKS);
    assert_eq!(game.phase, Phase::Racing);
    game
}

fn ring() -> Grid {
    sketch(OWN_COURSES[0].1)
}

fn car(game: &mut Rehearsal<Race>) -> &mut Car {
    game.entries[0].car.as_mut().unwrap()
}

/// Drives Ann as the best bot does, until `is_over`.
fn drive(game: &mut Rehearsal<Race>, is_over: impl Fn(&Race) -> bool) {
    for _ in 0..20_000 {
        let (race, course) = (&**game, game.course().unwrap());
        if is_over(race) {
            return;
        }
        let input = Bot::BEST.drive(race.car(ANN).unwrap(), race.cars(), course);
        hold(game, input, 1);
    }
    panic!("it never ended");
}

#[test]
fn each_cell_knows_its_own_stretchs_borders_centre_and_heading() {
    let course = Course::new(&paperclip(), false).unwrap();
    let at = |y: f32| Vec2::new(160.5, y) + MARGIN as f32;
    for (y, centre, heading, borders) in
        [(1.5, 7.5, 1.0, [15.5, -0.5]), (14.5, 7.5, 1.0, [15.5, -0.5]), (20.5, 27.5, -1.0, [19.5, 35.5])]
    {
        let cell = course.cell(at(y)).unwrap();
        let station = course.station(cell.station.into());
        assert_eq!((cell.off(), cell.borders()), (0.0, borders.map(at)));
        assert!(
            station.centre.distance(at(centre)) < 1.6 && station.heading.x * heading > 0.99,
            "{station:?}"
        );
    }
    let grass = [16.5, 18.5, -6.5].map(|y| course.cell(at(y)).unwrap());
    assert_eq!(
        grass.map(|cell| (cell.off(), course.station(cell.station.into()).heading.x.round())),
        [(2.0, 1.0), (2.0, -1.0), (7.0, 1.0)]
    );
    let reversed = Course::new(&paperclip(), true).unwrap();
    assert!(
        reversed.station(0).centre == course.station(0).centre
            && reversed.station(0).heading == -course.station(0).heading
    );
}

#[test]
fn no_source_panics_and_only_a_loop_is_taken() {
    let (good, mut dice) = (paperclip().to_source(), Dice::new(1));
    assert_eq!(Grid::from_source(&good), Some(paperclip()));
    assert!((0..good.len()).all(|length| Race::prepare(&good[..length], false).is_none()));
    for _ in 0..150 {
        let mut grid =
            Grid::filled(warpback_core::math::IVec2::splat(1 + dice.below(150) as i32), dice.chance(0.5));
        (0..dice.below(40))
            .for_each(|_| grid.paint(dice.in_disc(80.0) + 70.0, dice.between(0.5, 45.0), dice.chance(0.5)));
        if Race::prepare(&grid.to_source(), false).is_some() {
            on_course(24, &grid).run(400);
        }
    }
}

#[test]
fn seven_cars_wait_for_the_throttle_and_the_lights_and_each_person_replaces_a_bot() {
    let mut game = on_course(Race::SEATS.usual(), &ring());
    [ANN, BOB].into_iter().for_each(|seat| game.join(seat));
    game.run(600);
    let positions = |game: &Rehearsal<Race>| game.cars().map(|car| car.position).collect::<Vec<_>>();
    let (grid, bots) = (positions(&game), game.entries.iter().filter(|entry| entry.driver == Driver::Bot));
    assert_eq!((grid.len(), bots.count(), game.phase, game.position(BOB)), (7, 5, Phase::Grid, Some(7)));
    hold(&mut game, GAS, COUNTDOWN_TICKS);
    assert_eq!((positions(&game), game.phase), (grid.clone(), Phase::Countdown));
    game.run(30);
    assert_eq!(positions(&game).iter().zip(&grid).filter(|(now, before)| now != before).count(), 6);
}

#[test]
fn a_race_is_three_timed_laps_and_a_late_joiner_watches_until_the_next() {
    let mut game = started(7, &ring());
    drive(&mut game, |race| race.now > race.started_at + LATE_START_TICKS);
    game.join(BOB);
    drive(&mut game, |race| race.entries[0].is_done());
    let (entry, standing) = (game.entries[0].clone(), game.standing(ANN).unwrap());
    assert_eq!((entry.laps, entry.time, game.place(BOB)), (3, Some(game.tick() - game.started_at), None));
    assert!(standing.finished && standing.score == f64::from(7 - standing.rank.unwrap()));
    assert!((standing.time.unwrap() as f32 - lap_seconds(game.course().unwrap()).unwrap()).abs() < 1.0);
    game.run(2);
    assert_eq!(game.phase, Phase::Results);
    game.command(ANN, Ready);
    game.run(1);
    assert_eq!((game.phase, game.cars().count(), game.entries[0].laps), (Phase::Countdown, 7, 0));
}

#[test]
fn a_room_that_is_open_to_newcomers_gives_them_a_car_within_twenty_seconds() {
    let mut game = started(7, &ring());
    let mut seen = Vec::new();
    // Ann never drives, which holds the race open for minutes.
    while seen.last() != Some(&(Phase::Grid, false)) {
        seen.push((game.phase, game.is_closed_to_newcomers()));
        if !game.is_closed_to_newcomers() {
            let mut visit = started(7, &ring());
            visit.run(game.tick() - visit.tick() + JOINING_TICKS / 2);
            visit.join(BOB);
            visit.run(16 * 60);
            assert!(visit.car(BOB).is_some() && visit.entries[BOB].driver == Driver::Person, "{seen:?}");
        }
        game.run(2 * 60);
    }
    seen.dedup();
    let wanted =
        [(Phase::Racing, false), (Phase::Racing, true), (Phase::Results, true), (Phase::Results, false)];
    assert_eq!(seen[..4], wanted);
}

#[test]
fn a_late_starter_begins_on_the_grid_and_keeps_the_race_open_for_a_friend_up_to_a_limit() {
    let mut game = started(7, &ring());
    for seat in (1..=3).map(Seat) {
        game.run(13 * 60);
        assert!(!game.is_closed_to_newcomers());
        game.join(seat);
        let entry = &game.entries[seat];
        assert_eq!((entry.laps, entry.best_lap, entry.lap_began), (0, None, game.tick()));
        assert!(game.car(seat).unwrap().progress < 0);
    }
    game.run(7 * 60);
    assert!(game.is_closed_to_newcomers());
    game.join(Seat(4));
    assert!(game.car(Seat(4)).is_none());
}

#[test]
fn someone_who_never_finishes_is_retired_with_no_time_and_holds_nobody_up() {
    let mut game = started(7, &ring());
    while game.phase == Phase::Racing {
        game.run(1);
    }
    assert!(game.tick() < 4 * 60 * 60);
    game.run(RESULTS_TICKS - 1);
    let standing = game.standing(ANN).unwrap();
    assert_eq!((standing.finished, standing.time, standing.rank, standing.score), (true, None, Some(7), 0.0));
    game.run(1);
    assert_eq!(game.phase, Phase::Grid);
}

#[test]
fn reversing_over_the_line_gives_no_lap() {
    let mut game = started(1, &paperclip());
    let mut crossings = 0;
    for input in [GAS, Input { brake: true, ..Input::default() }].repeat(6) {
        let was_past = car(&mut game).progress >= 0;
        while (car(&mut game).progress >= 0) == was_past {
            hold(&mut game, input, 1);
        }
        crossings += 1;
    }
    assert_eq!((crossings, game.entries[0].laps), (12, 0));
}

#[test]
fn driving_a_whole_lap_backwards_gives_no_lap_and_the_wrong_way_gets_a_warning_and_a_tow() {
    let (mut game, backwards) = (started(1, &ring()), Course::new(&ring(), true).unwrap());
    let mut driver = Car::at(&backwards, 2, 0.0, 0);
    while driver.progress < backwards.stations().len() as i32 + 20 {
        driver.drive(Bot::BEST.drive(&driver, std::iter::empty(), &backwards), &backwards);
        let progress = std::mem::replace(car(&mut game), driver.clone()).progress;
        car(&mut game).progress = progress;
        game.run(1);
    }
    assert!(car(&mut game).progress < -400 && game.entries[0].laps == 0);
    hold(&mut game, Input::default(), WRONG_WAY_TICKS.into());
    assert!(car(&mut game).is_wrong_way());
    game.run(LOST_TICKS.into());
    assert!(!car(&mut game).is_wrong_way() && car(&mut game).life > 0);
}

#[test]
fn cutting_across_the_infield_or_to_a_neighbouring_stretch_gains_no_ground() {
    let mut dice = Dice::new(1);
    for grid in [ring(), paperclip()] {
        let course = Course::new(&grid, false).unwrap();
        for _ in 0..300 {
            let from = dice.below(course.stations().len() as u32) as i32;
            let mut car = Car::at(&course, from, 0.0, 0);
            (car.facing, car.boost) = (Vec2::from_angle(dice.between(0.0, 6.3)), 120);
            car.velocity = car.facing * BOOST_SPEED;
            let mut metres = 0.0;
            for _ in 0..120 {
                let before = car.position;
                car.drive(GAS, &course);
                metres += car.position.distance(before);
                assert_eq!(course.passage(car.progress, car.position), Some(0));
            }
            assert!(((car.progress - from) as f32) * STATION_METRES < metres + 45.0, "{car:?} from {from}");
        }
    }
}

#[test]
fn a_car_that_is_put_on_the_neighbouring_stretch_gains_nothing_and_is_towed_back() {
    let mut game = started(1, &paperclip());
    let (from, across) = (car(&mut game).clone(), car(&mut game).facing.perp());
    car(&mut game).position += across * 22.0;
    hold(&mut game, GAS, LOST_TICKS.into());
    assert!(
        car(&mut game).progress <= from.progress && car(&mut game).position.distance(from.position) < 8.0
    );
}

#[test]
fn grass_slows_a_car_brakes_stop_it_and_the_key_puts_it_back() {
    let course = Course::new(&paperclip(), false).unwrap();
    let after = |across: f32, input: Input| {
        let mut car = Car::at(&course, 0, across, 0);
        car.velocity = car.facing * 36.0;
        (0..60).for_each(|_| _ = car.drive(input, &course));
        (car.velocity.length().round(), car.is_off_road(&course))
    };
    assert_eq!([after(0.0, GAS), after(-10.0, GAS)], [(40.0, false), (15.0, true)]);
    assert_eq!(after(0.0, Input { brake: true, ..GAS }), (6.0, false));
    assert!(!after(-10.0, Input { rescue: true, ..GAS }).1);
}

#[test]
fn a_drift_turns_tighter_than_grip_and_a_long_one_earns_a_boost() {
    let mut plain = Grid::filled(warpback_core::math::IVec2::splat(400), true);
    plain.paint(Vec2::splat(200.0), 30.0, false);
    let course = Course::new(&plain, false).unwrap();
    let turn = |drift: bool| {
        let mut car = Car::at(&course, 0, 0.0, 0);
        car.velocity = car.facing * 30.0;
        let before = car.velocity;
        (0..70).for_each(|_| _ = car.drive(Input { steer: Input::FULL_LOCK, drift, ..GAS }, &course));
        car.drive(GAS, &course);
        (before.angle_to(car.velocity), car.boost)
    };
    assert!(
        turn(true).0 > turn(false).0 && turn(true).1 > 0 && turn(false).1 == 0,
        "{:?}",
        [true, false].map(turn)
    );
}

#[test]
fn a_hard_hit_crashes_both_cars_for_up_to_three_seconds_and_bots_recover_at_differing_times() {
    let mut lengths = Vec::new();
    for speed in [6.0, 25.0, 25.0, 25.0, 25.0, 55.0] {
        let mut game = started(2, &paperclip());
        let course = game.course().unwrap().clone();
        (0..lengths.len()).for_each(|_| _ = game.dice.below(9));
        game.entries[1].car = Some(Car::at(&course, 2, 0.0, 0));
        *car(&mut game) = Car::at(&course, 0, 0.0, 0);
        car(&mut game).velocity = course.station(0).heading * speed;
        game.run(3);
        let crashes: Vec<_> = game.cars().map(|car| car.crash).collect();
        assert!(crashes.iter().all(|crash| crash.is_some() == (speed > CAR_CRASH)), "{speed}: {crashes:?}");
        lengths.push(crashes[1].map(|crash| crash.ticks));
        game.run(180);
        assert!(
            game.cars()
                .all(|car| car.crash.is_none() && car.facing.dot(course.station(car.progress).heading) > 0.8)
        );
    }
    lengths.dedup();
    assert!(lengths.len() > 4, "{lengths:?}");
}

#[test]
fn a_full_field_of_bots_finishes_each_built_in_course_both_ways_with_few_crashes() {
    for ((name, corners), is_reversed) in
        OWN_COURSES.into_iter().flat_map(|course| [(course, false), (course, true)])
    {
        let mut game = Rehearsal::<Race>::on_level(24, 1, sketch(corners).to_source(), is_reversed).unwrap();
        let mut events = Vec::new();
        while game.phase != Phase::Results {
            events.extend(game.run(1));
        }
        let crashes = events.iter().filter(|it| matches!(it, Event::Hit { is_crash: true, .. })).count();
        assert!(game.entries.iter().all(|entry| entry.time.is_some()) && crashes < 8, "{name}: {crashes}");
    }
}

/// Has everyone say that they are ready, and steps to the green light.
fn start_from_lobby(game: &mut Rehearsal<Race>, people: &[Seat]) {
    people.iter().for_each(|seat| game.set_ready(*seat, true));
    game.run(3 * 60 + 1);
    assert_eq!(game.phase, Phase::Countdown);
    game.run(COUNTDOWN_TICKS);
    assert!(game.phase == Phase::Racing && game.newcomers_watch());
}

#[test]
fn a_race_has_as_many_laps_as_its_room_chose() {
    for laps in [1, 9] {
        let mut game = Rehearsal::<Race>::with_options(7, 1, &format!("laps={laps}"));
        while game.phase != Phase::Results {
            game.run(1);
        }
        assert!(game.entries.iter().all(|entry| entry.laps == laps && entry.time.is_some()));
        assert_eq!(game.standing(ANN).unwrap().tally, u32::from(laps));
    }
}

#[test]
fn only_a_private_room_of_several_seats_has_a_lobby() {
    assert!(Rehearsal::<Race>::in_private(2, 1, "").lobby().is_some());
    assert!(Rehearsal::<Race>::in_private(1, 1, "").lobby().is_none());
    assert!(Rehearsal::<Race>::with_options(7, 1, "laps=5").lobby().is_none());
}

#[test]
fn the_lobby_starts_each_race_of_a_private_room_and_points_carry_over() {
    let mut game = Rehearsal::<Race>::in_private(7, 1, "laps=1&bots=off");
    [ANN, BOB].into_iter().for_each(|seat| game.join(seat));
    hold(&mut game, GAS, 600);
    assert_eq!((game.phase, game.cars().count(), game.newcomers_watch()), (Phase::Grid, 2, false));
    start_from_lobby(&mut game, &[ANN, BOB]);
    drive(&mut game, |race| race.entries[ANN].is_done());
    assert!(!game.standing(ANN).unwrap().finished, "Bob is still racing");
    drive(&mut game, |race| race.phase == Phase::Results);
    assert!([ANN, BOB].iter().all(|seat| game.standing(*seat).unwrap().finished));
    assert!(!game.newcomers_watch());

    let cy = Seat(2);
    game.join(cy);
    [ANN, BOB].into_iter().for_each(|seat| game.command(seat, Ready));
    game.run(2 * RESULTS_TICKS);
    assert_eq!(game.phase, Phase::Results);
    start_from_lobby(&mut game, &[ANN, BOB, cy]);
    let points = [ANN, BOB, cy, Seat(3)].map(|seat| game.standing(seat).map(|it| it.score));
    assert_eq!(points, [Some(2.0), Some(0.0), Some(0.0), None]);
}

#[test]
fn bots_race_in_an_empty_room_and_make_way_for_one_person_who_wants_none() {
    let mut game = Rehearsal::<Race>::in_private(7, 1, "laps=1&bots=off");
    for _ in 0..2 {
        game.run(600);
        assert_eq!((game.phase, game.cars().count(), game.newcomers_watch()), (Phase::Racing, 7, false));
        game.join(ANN);
        game.run(600);
        assert_eq!((game.phase, game.cars().count()), (Phase::Grid, 1));
        start_from_lobby(&mut game, &[ANN]);
        drive(&mut game, |race| race.phase == Phase::Results);
        assert!(game.standing(ANN).is_some_and(|it| it.finished && it.time.is_some()));
        start_from_lobby(&mut game, &[ANN]);
        game.leave(ANN);
    }
}

#[test]
fn without_bots_each_newcomer_gets_a_free_slot_and_a_leavers_car_goes() {
    let mut game = Rehearsal::<Race>::with_options(7, 1, "bots=off");
    [ANN, BOB].into_iter().for_each(|seat| game.join(seat));
    hold(&mut game, GAS, 10);
    game.leave(ANN);
    assert!(game.car(ANN).is_none());
    [ANN, Seat(2)].into_iter().for_each(|seat| game.join(seat));
    assert_eq!(game.phase, Phase::Countdown);
    assert_eq!(Vec::from_iter(game.cars().map(|car| car.progress)), [-2, -4, -6]);
}

#[test]
fn every_machine_agrees() {
    warpback_core::sync_test::<Race>();
}
