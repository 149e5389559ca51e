//! Tests of the shooter's rules.

use shooter::rules::{Event, Input, Phase, PickupKind, Shooter, Status, Team, tuning::*};
use warpback_core::{
    Dice, Game, Rehearsal, Seat, Stick, math::Vec2, scripted_sync_test, sync_test,
};

const ANN: Seat = Seat(0);
const BOB: Seat = Seat(1);
const CY: Seat = Seat(2);
/// This is open ground in the middle of the map, with room to the right of it.
const PLAZA: Vec2 = Vec2::new(580.0, 488.0);

/// Starts a match in a room of eight. The people are on Red, Blue, Red and so on.
fn start(people: u16, seed: u64, options: &str) -> Rehearsal<Shooter> {
    let mut game = Rehearsal::<Shooter>::with_options(8, seed, options);
    for seat in (0..people).map(Seat) {
        game.join(seat);
        game.set_ready(seat, true);
    }
    run_until(&mut game, 4, |game| game.phase != Phase::Demo);
    game
}

/// Starts a match in which Ann has Bob in her sights, and neither is protected.
fn duel(options: &str) -> Rehearsal<Shooter> {
    let mut game = start(2, 1, &format!("bots=off&{options}"));
    game.run(SHIELD_TICKS);
    game.fighters[ANN].position = PLAZA;
    game.fighters[BOB].position = PLAZA + Vec2::X * 60.0;
    game
}

#[track_caller]
fn run_until(
    game: &mut Rehearsal<Shooter>,
    seconds: u32,
    is_done: impl Fn(&Shooter) -> bool,
) -> Vec<Event> {
    let mut events = Vec::new();
    for _ in 0..seconds * Shooter::TICK_HZ {
        events.extend(game.run(1));
        if is_done(game) {
            return events;
        }
    }
    panic!("it did not happen in {seconds} seconds");
}

fn firing(way: Vec2) -> Input {
    Input {
        aim: Stick::new(way),
        is_firing: true,
        ..Input::default()
    }
}

#[test]
fn every_machine_agrees() {
    sync_test::<Shooter>();
}

#[test]
fn every_machine_agrees_when_people_play_in_earnest() {
    scripted_sync_test::<Shooter>();
}

#[test]
fn five_hits_score_and_the_victim_comes_back_protected() {
    let mut game = duel("");
    game.hold(ANN, firing(Vec2::X));
    let events = run_until(&mut game, 2, |game| game.scores == [1, 0]);
    let hits = events.iter().filter(|event| {
        matches!(
            event,
            Event::Hit {
                by: ANN,
                victim: BOB,
                ..
            }
        )
    });
    assert_eq!(hits.count(), 5);
    assert_eq!(
        events.last(),
        Some(&Event::Scored {
            by: ANN,
            victim: BOB
        })
    );
    assert_eq!(
        (game.place(BOB), game.standing(BOB).unwrap().tally),
        (None, 1)
    );

    run_until(&mut game, 4, |game| game.place(BOB).is_some());
    game.fighters[BOB].position = PLAZA + Vec2::X * 60.0;
    game.run(60);
    assert_eq!(game.fighters[BOB].health, FULL_HEALTH);
    game.hold(BOB, firing(Vec2::Y));
    game.run(1);
    assert!(!game.fighters[BOB].is_protected());
}

#[test]
fn shots_pass_through_a_team_mate() {
    let mut game = duel("");
    game.join(CY);
    game.run(SHIELD_TICKS + 1);
    game.fighters[CY].position = PLAZA + Vec2::X * 30.0;
    game.hold(ANN, firing(Vec2::X));
    run_until(&mut game, 2, |game| game.scores == [1, 0]);
    assert_eq!(game.fighters[CY].health, FULL_HEALTH);
}

#[test]
fn a_wall_stops_shots_and_fighters_and_water_stops_only_fighters() {
    let (by_wall, by_canal) = (Vec2::new(520.0, 456.0), Vec2::new(590.0, 150.0));
    for (position, is_hit) in [(by_wall, false), (by_canal, true)] {
        let mut game = duel("");
        game.fighters[ANN].position = position;
        game.fighters[BOB].position = position + Vec2::X * 100.0;
        game.hold(
            ANN,
            Input {
                walk: Stick::new(Vec2::X),
                ..firing(Vec2::X)
            },
        );
        game.run(120);
        assert!(game.fighters[ANN].position.x < position.x + 20.0);
        assert_eq!(game.scores[0] == 1, is_hit);
    }
}

#[test]
fn a_shelter_protects_but_not_at_once_in_a_fight_and_allows_no_shooting() {
    let mut game = duel("");
    game.shelter(BOB, true);
    game.hold(ANN, firing(Vec2::X));
    game.hold(BOB, firing(Vec2::NEG_X));
    game.run(120);
    assert_eq!(
        [ANN, BOB].map(|seat| game.fighters[seat].health),
        [FULL_HEALTH; 2]
    );

    game.hold(BOB, Input::default());
    game.shelter(BOB, false);
    run_until(&mut game, 1, |game| game.fighters[BOB].health == 2);
    game.shelter(BOB, true);
    run_until(&mut game, 1, |game| game.scores == [1, 0]);
}

#[test]
fn pickups_repair_and_spread_and_come_back() {
    let mut game = duel("");
    let pickups = game.arena().unwrap().pickups.clone();
    let [health, spread] = [PickupKind::Health, PickupKind::Spread].map(|kind| {
        pickups
            .iter()
            .position(|pickup| pickup.kind == kind)
            .unwrap()
    });
    game.fighters[ANN].position = pickups[health].position;
    assert_eq!(game.run(1), []);
    game.fighters[ANN].health = 1;
    assert_eq!(game.run(1), [Event::Collected(ANN, PickupKind::Health)]);
    assert_eq!(
        (game.fighters[ANN].health, game.is_stocked(health)),
        (FULL_HEALTH, false)
    );

    game.fighters[ANN].position = pickups[spread].position;
    game.run(1);
    game.hold(ANN, firing(Vec2::Y));
    game.run(1);
    assert_eq!(game.shots.len(), 3);
    game.run(PICKUP_TICKS);
    assert!(game.is_stocked(health));
}

#[test]
fn the_score_limit_ends_the_match_and_the_next_starts_afresh() {
    let mut game = duel("limit=1");
    game.hold(ANN, firing(Vec2::X));
    run_until(&mut game, 5, |game| !game.lobby.is_playing());
    game.join(CY);
    game.run(30 * 60);
    let results = [ANN, BOB, CY].map(|seat| {
        game.standing(seat)
            .map(|it| (it.finished, it.rank, it.score))
    });
    assert_eq!(
        results,
        [Some((true, Some(1), 1.0)), Some((true, Some(2), 0.0)), None]
    );
    assert_eq!(game.scores, [1, 0]);

    game.pick_team(ANN, 1);
    for seat in [ANN, BOB, CY] {
        game.set_ready(seat, true);
    }
    run_until(&mut game, 4, |game| game.lobby.is_playing());
    assert_eq!((game.scores, game.fighters[ANN].team), ([0, 0], Team::Blue));
    assert!(!game.standing(ANN).unwrap().finished);
    assert_eq!(
        game.fighters
            .iter()
            .filter(|fighter| fighter.status != Status::Absent)
            .count(),
        3
    );
}

#[test]
fn a_match_in_which_nobody_scores_is_a_draw() {
    let mut game = duel("");
    run_until(&mut game, 303, |game| game.phase == Phase::Demo);
    assert_eq!(
        [ANN, BOB].map(|seat| game.standing(seat).unwrap().rank),
        [Some(1); 2]
    );
}

#[test]
fn bots_fight_within_seconds_and_finish_a_close_match() {
    for seed in 1..=5 {
        let mut game = start(1, seed, "");
        game.leave(ANN);
        run_until(&mut game, 6, |game| !game.shots.is_empty());
        run_until(&mut game, 240, |game| game.phase == Phase::Demo);
        assert!(game.scores.contains(&25) && game.scores.iter().all(|score| *score >= 8));
    }
}

#[test]
fn bots_find_someone_who_hides_behind_any_wall() {
    let hiding_places = [
        (392.0, 184.0),
        (180.0, 512.0),
        (690.0, 90.0),
        (1100.0, 800.0),
    ];
    for place in hiding_places.map(Vec2::from) {
        let mut game = Rehearsal::<Shooter>::new(2, 1);
        game.join(ANN);
        game.set_ready(ANN, true);
        run_until(&mut game, 4, |game| game.phase != Phase::Demo);
        assert!(game.arena().unwrap().is_floor(place), "{place}");
        game.fighters[ANN].position = place;
        run_until(&mut game, 40, |game| game.scores == [0, 1]);
    }
}

#[test]
fn no_input_takes_a_fighter_off_the_floor() {
    let (mut game, mut dice) = (start(8, 1, "limit=99"), Dice::new(1));
    for _ in 0..10_000 {
        let bytes = [
            dice.below(256) as u8,
            dice.below(256) as u8,
            dice.below(2) as u8,
        ];
        game.hold(
            Seat(dice.below(8) as u16),
            postcard::from_bytes(&bytes).unwrap(),
        );
        game.run(1);
        let arena = game.arena().unwrap();
        assert!(
            game.fighters
                .iter()
                .all(|fighter| arena.is_floor(fighter.position))
        );
    }
}

/// Changes a few bytes, from `start` on.
fn damage(bytes: &[u8], start: usize, dice: &mut Dice) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..3 {
        let index = start + dice.below((bytes.len() - start) as u32) as usize;
        bytes[index] = dice.below(256) as u8;
    }
    bytes
}

#[test]
fn a_damaged_level_is_refused_or_can_be_played() {
    let (source, mut dice) = (Shooter::usual_level().1, Dice::new(1));
    assert!(Shooter::prepare(b"", false).is_none());
    // The objects are at the end of the source.
    let starts = [0, source.len() - 500].into_iter().cycle();
    let levels = starts
        .take(200)
        .map(|start| damage(&source, start, &mut dice));
    let games = levels.filter_map(|level| Rehearsal::<Shooter>::on_level(8, 1, level, false));
    assert!(games.map(|mut game| game.run(120)).count() > 20);
}

#[test]
fn a_damaged_state_can_be_stepped() {
    let (mut game, mut dice) = (start(1, 1, ""), Dice::new(1));
    game.run(400);
    let snapshot = postcard::to_allocvec(&*game).unwrap();
    for _ in 0..1000 {
        let Ok(state) = postcard::from_bytes::<Shooter>(&damage(&snapshot, 0, &mut dice)) else {
            continue;
        };
        game.phase = state.phase;
        game.scores = state.scores;
        game.fighters = state.fighters;
        game.shots = state.shots;
        game.run(20);
    }
}
