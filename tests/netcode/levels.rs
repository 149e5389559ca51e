//! Levels, and the netcode's targets, tested with race.

use super::{cheats::survives_damage, lag, named};
use warpback_core::{
    Dice, Game, Level,
    driver::{JoinRequest, LevelSpec, Notice, Sim, Stepper},
};
use warpback_games::race::{
    Input, Race,
    course::{OWN_COURSES, sketch},
    tuning::CAR_LENGTH,
};

fn reversed_course(course: usize) -> LevelSpec {
    LevelSpec {
        name: OWN_COURSES[course].0.into(),
        source: sketch(OWN_COURSES[course].1).to_source(),
        is_reversed: true,
    }
}

#[test]
fn race_meets_its_targets_at_150_ms() {
    for seed in 1..=3 {
        let mut sim = Sim::default();
        (sim.players, sim.rtt_ms, sim.jitter_ms, sim.seconds, sim.seed) = (7, 150, 30, 300, seed);
        let found = sim.run::<Race>(|| ()).unwrap();
        assert!(found.game_overs >= 14 && found.drift_p99 > 0.0, "nobody raced: {found:?}");
        assert!(found.desyncs == 0 && found.warps_per_player_minute < 1.0 / 3.0, "{found:?}");
        assert!(
            found.warp_threshold <= 2.0 * CAR_LENGTH && found.down_bytes_per_client_s <= 500.0,
            "{found:?}"
        );
    }
}

#[test]
fn the_first_player_changes_the_level_for_all_and_nobody_else_can() {
    let mut stepper = Stepper::<Race>::new(7, 1);
    let choosing =
        |course| JoinRequest { level: Some(reversed_course(course)), chooses_level: true, ..named("Ann") };
    let played = |stepper: &Stepper<Race>| -> Vec<_> {
        stepper.peers.iter().map(|peer| peer.client.level().map(Level::spec).unwrap().name.clone()).collect()
    };
    for request in
        [JoinRequest { spectate: true, ..choosing(2) }, JoinRequest { spectate: true, ..named("Cy") }]
    {
        stepper.add(request, lag(100.0));
    }
    stepper.run(1000);
    assert_eq!(played(&stepper), ["Blossom Ring"; 2]);
    let hidden = &mut stepper.peers[1];
    hidden.client.set_hidden(true, hidden.clock_ms);
    for course in [1, 2] {
        let peer = stepper.add(choosing(course), lag(100.0));
        stepper.peers[peer].controller = Box::new(|_, _, _| Input { gas: true, ..Input::default() });
        stepper.run(1000);
    }
    let hidden = &mut stepper.peers[1];
    hidden.client.set_hidden(false, hidden.clock_ms);
    stepper.run(5000);
    assert_eq!(played(&stepper), ["Switchback"; 4]);
    for (index, peer) in stepper.peers.iter().enumerate() {
        let was_refused =
            peer.notices.iter().any(|notice| matches!(notice, Notice::Level { was_refused: true }));
        assert_eq!((was_refused, peer.client.stats().desyncs), (index % 3 == 0, 0));
    }
    assert!(stepper.room.state().game.cars().all(|car| car.velocity.length() > 1.0));
}

#[test]
fn the_room_reports_each_best_lap_as_it_is_driven() {
    let mut sim = Sim::default();
    sim.players = 1;
    let mut stepper = sim.stepper::<Race>().unwrap();
    let mut times = Vec::new();
    while !stepper.peers[0].client.is_finished() {
        stepper.run(1000);
        times.extend(stepper.room.take_events().runs.into_iter().map(|result| result.standing.time.unwrap()));
    }
    let best = stepper.room.state().game.standing(warpback_core::Seat(0)).unwrap().time;
    assert!(
        times.len() >= 2 && times.is_sorted_by(|a, b| a > b) && times.last().copied() == best,
        "{times:?}"
    );
}

#[test]
fn damaged_messages_panic_neither_side() {
    let mut dice = Dice::new(1);
    for seed in 0..8 {
        let damage: Vec<_> = (0..150).map(|_| (dice.below(4000) as usize, dice.below(256) as u8)).collect();
        survives_damage::<Race>(seed, seed == 0, &damage);
    }
}

#[test]
fn the_games_own_courses_keep_their_ids_and_so_their_rankings() {
    let ids = OWN_COURSES
        .map(|(_, corners)| LevelSpec { source: sketch(corners).to_source(), ..LevelSpec::default() }.id());
    assert_eq!(
        ids,
        [
            "9278294e095418aebb4223c1c090afbd",
            "427770789a9fac5a7e70a11fdafb94cf",
            "0ce655a25222f1d5107ebb7d59f0c137"
        ]
    );
}
