//! The Nearby mode (interest management), tested with snake.

use super::{cheats::survives_damage, lag, lead, named};
use std::collections::{BTreeMap, BTreeSet};
use warpback_core::{
    Dice, Seat, Things,
    driver::{Arrival, Identity, JoinRequest, Peer, Sim, Stepper},
    math::Vec2,
};
use warpback_games::snake::{Arena, Input, Steer};
use warpback_tests::{DeathLog, bytes_down, effort, play, snake_match, unfair_deaths};

#[test]
fn bodies_and_pellets_equal_the_rooms_at_each_batch_also_after_reentering_the_area_of_interest() {
    let mut stepper = snake_match(3, 1);
    stepper.add(JoinRequest { spectate: true, ..JoinRequest::default() }, lag(150.0));
    let mut history = BTreeMap::new();
    let (mut checked, mut in_interest, mut ever_seen) =
        ([0; 4], <[BTreeSet<u32>; 4]>::default(), BTreeSet::new());
    let mut returns = 0;
    play(&mut stepper, effort(40, 90), |stepper| {
        history.entry(stepper.room.state().tick).or_insert_with(|| stepper.room.state().game.clone());
        if history.len() > 12 {
            history.pop_first();
        }
        for (index, peer) in stepper.peers.iter().enumerate() {
            let Some(client_state) = peer.client.state().map(|state| &state.confirmed) else { continue };
            if std::mem::replace(&mut checked[index], client_state.tick) == client_state.tick {
                continue;
            }
            let room = &history[&client_state.tick];
            assert!(client_state.game.snakes.iter().all(|snake| room.snake(snake.seat) == Some(snake)));

            let (centre, sight) = room.sight(peer.client.seat());
            let is_seen = |at: Vec2| at.distance(centre) < sight + Arena::MARGIN;
            let mut seen = room.living().filter(|snake| snake.body.points().any(is_seen));
            assert!(
                seen.all(|snake| client_state.game.snake(snake.seat).is_some()),
                "a snake in sight was not sent"
            );
            let food = |arena: &Arena| {
                arena.pellets_round(centre, sight).filter(|(at, _)| is_seen(*at)).collect::<Vec<_>>()
            };
            assert_eq!(food(&client_state.game), food(room));
            assert!(client_state.game.snakes.len() < 50);

            let now: BTreeSet<u32> = client_state.game.snakes.iter().map(|snake| snake.life).collect();
            returns +=
                now.difference(&in_interest[index]).filter(|life| !ever_seen.insert((index, **life))).count();
            in_interest[index] = now;
        }
    });
    assert!(returns > effort(5, 20), "only {returns} snakes came back into view");
    assert!(stepper.peers.iter().all(|peer| peer.client.stats().desyncs == 0));
}

#[test]
fn a_lone_player_has_no_drift_at_any_confirmed_tick() {
    let mut stepper = Stepper::<Arena>::new(1000, 1);
    stepper.add(named("Ann"), lag(150.0));
    stepper.peers[0].client.keep_samples();
    stepper.peers[0].controller = Box::new(|_, _, tick| Input {
        steer: Steer::towards(Vec2::from_angle((tick / 30) as f32)),
        dash: false,
    });
    play(&mut stepper, 20, |_| ());
    let errors = &stepper.peers[0].client.stats().own_errors;
    assert!(errors.len() > 800 && errors.iter().all(|error| *error == 0.0));
}

#[test]
fn the_fixed_population_costs_each_client_at_most_1500_bytes_a_second() {
    let rates = bytes_down(25, 60, 1);
    assert_eq!(rates.iter().map(|(length, _)| length).sum::<u32>(), 800 + 4 * 300 + 20 * 100);
    println!("lengths and bytes a second: {rates:.0?}");
    assert!(rates.iter().all(|(_, rate)| (300.0..=1500.0).contains(rate)), "{rates:?}");
}

#[test]
fn under_one_death_in_twenty_is_unfair() {
    let (deaths, unfair) = unfair_deaths(snake_match(effort(40, 100), 1), effort(25, 60));
    println!("{unfair} of {deaths} deaths were unfair");
    assert!(deaths > effort(15, 100) && unfair * 20 < deaths, "{unfair} of {deaths}");
}

#[test]
fn the_measure_of_fairness_does_catch_a_bad_link() {
    let mut stepper = snake_match(effort(20, 40), 1);
    stepper.peers.iter_mut().for_each(|peer| (peer.up.lag, peer.down.lag) = (lag(800.0), lag(800.0)));
    let (deaths, unfair) = unfair_deaths(stepper, effort(15, 30));
    assert!(unfair * 20 > deaths, "{unfair} of {deaths}");
}

/// With real packets, the room's own state is out of reach.
#[test]
fn a_client_learns_of_each_of_its_deaths_in_the_batch_that_had_it() {
    let mut stepper = snake_match(20, 1);
    stepper.peers.iter_mut().for_each(|peer| (peer.up.lag, peer.down.lag) = (lag(400.0), lag(400.0)));
    let mut logs = Vec::from_iter(stepper.peers.iter().map(|_| <[DeathLog; 2]>::default()));
    play(&mut stepper, 16, |stepper| {
        for (logs, Peer { client, .. }) in logs.iter_mut().zip(&stepper.peers) {
            let Some(state) = client.state() else { continue };
            // Both logs end at the same tick, which has reached every client by the end.
            for (log, state) in logs.iter_mut().zip([stepper.room.state(), &state.confirmed]) {
                if state.tick <= 15 * 60 {
                    log.note_batch(state, client.seat());
                }
            }
        }
    });
    assert!(logs.iter().any(|[by_room, _]| *by_room != DeathLog::default()));
    assert!(logs.iter().all(|[by_room, by_client]| by_room == by_client));
}

#[test]
fn a_tampered_body_is_detected_and_resynced() {
    let mut stepper = snake_match(1, 1);
    stepper.run(2000);
    stepper.peers[0].client.state_mut().unwrap().confirmed.game.snakes[0].kills += 1;
    play(&mut stepper, 5, |_| ());
    assert_eq!(stepper.peers[0].client.stats().desyncs, 1);
}

#[test]
fn a_tab_hidden_or_frozen_for_minutes_is_back_in_step_within_a_second() {
    let mut sim = Sim::default();
    sim.players = 2;
    let mut stepper = sim.stepper::<Arena>().unwrap();
    stepper.run(2000);
    let set_away = |stepper: &mut Stepper<Arena>, away| {
        // The first client reports that it is hidden. The second just stops.
        let hidden = &mut stepper.peers[0];
        hidden.client.set_hidden(away, hidden.clock_ms);
        stepper.run(1);
        stepper.peers.iter_mut().for_each(|peer| peer.is_frozen = away);
    };
    set_away(&mut stepper, true);
    stepper.run(effort(60_000, 180_000));
    set_away(&mut stepper, false);
    stepper.run(999);
    for (index, peer) in stepper.peers.iter().enumerate() {
        let confirmed = &peer.client.state().unwrap().confirmed;
        assert!(stepper.room.state().tick - confirmed.tick <= 9 && (4..=14).contains(&lead(&stepper, index)));
        assert!(peer.down_bytes < 15_000 && peer.client.stats().desyncs == 0);
        assert!(!peer.client.is_finished(), "the snake was sheltered all that time");
    }
}

#[test]
fn a_reload_returns_to_the_same_snake() {
    let mut stepper = snake_match(1, 1);
    stepper.run(500);
    let life = stepper.room.state().game.snake(Seat(0)).unwrap().life;
    stepper.connect(0);
    stepper.run(500);
    assert_eq!(stepper.peers[0].client.state().unwrap().predicted.game.snake(Seat(0)).unwrap().life, life);
}

#[test]
fn damaged_messages_panic_neither_side() {
    let mut dice = Dice::new(1);
    for seed in 0..effort(2, 6) {
        let damage: Vec<_> = (0..120).map(|_| (dice.below(4000) as usize, dice.below(256) as u8)).collect();
        survives_damage::<Arena>(seed, seed == 0, &damage);
    }
}

#[test]
fn a_client_follows_seats_that_are_freed_and_taken_again() {
    let mut stepper = snake_match(2, 1);
    play(&mut stepper, 2, |_| ());
    let old = stepper.room.state().game.snake(Seat(1)).unwrap().life;
    stepper.disconnect(1);
    play(&mut stepper, 22, |_| ());
    assert_eq!((stepper.room.state().game.snake(Seat(1)), stepper.peers[0].client.people().len()), (None, 1));
    stepper.add(named("Cy"), lag(50.0));
    // Seats from 500 up hold bots.
    (0..510).for_each(|number| {
        let request = named(&number.to_string());
        let arrival = Arrival {
            id: 1000 + number,
            request: &request,
            fresh_token: number.to_string(),
            identity: Identity::guest(&number.to_string(), 9),
        };
        stepper.room.join(arrival, stepper.now).unwrap();
    });
    play(&mut stepper, 4, |_| ());
    let game = &stepper.room.state().game;
    assert!(game.snake(Seat(1)).unwrap().life > old && !game.snake(Seat(505)).unwrap().is_bot);
    assert!([0, 2].iter().all(|&peer| stepper.peers[peer].client.stats().desyncs == 0));
}
