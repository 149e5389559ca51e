//! Measures snake's bandwidth, and how many deaths are fair: visible on the victim's own screen.

use std::collections::BTreeSet;
use warpback_core::{
    Seat,
    driver::{PredictedState, Sim, Stepper},
};
use warpback_games::snake::{Arena, Snake, tuning::FIELD_RADIUS};

/// Returns the length of a seat's snake in the population that the published figures use. Of every 25 seats, 20 have
/// 100 points, 4 have 300 and 1 has 800, which makes 400, 80 and 20 of 500.
pub fn fixed_population(seat: Seat) -> u32 {
    match seat.0 % 25 {
        0 => 800,
        1..=4 => 300,
        _ => 100,
    }
}

/// Returns a match of scripted players among bots, on a 150 ms round trip with 30 ms of jitter.
pub fn snake_match(players: u16, seed: u64) -> Stepper<Arena> {
    let mut sim = Sim::default();
    (sim.players, sim.seed, sim.rtt_ms, sim.jitter_ms) = (players, seed, 150, 30);
    sim.stepper::<Arena>().expect("the figures above are in range")
}

/// Plays on, with everyone pressing "again" once a second, and calls `watch` after each millisecond.
pub fn play(stepper: &mut Stepper<Arena>, seconds: u32, mut watch: impl FnMut(&Stepper<Arena>)) {
    for _ in 0..seconds {
        for _ in 0..1000 {
            stepper.run(1);
            watch(stepper);
        }
        for peer in &mut stepper.peers {
            peer.notices.clear();
            peer.client.again();
        }
    }
}

/// Plays a match that is held at [`fixed_population`]. Returns each client's snake length, and the payload bytes that
/// it received in a second, its join included.
pub fn bytes_down(players: u16, seconds: u32, seed: u64) -> Vec<(u32, f64)> {
    let mut stepper = snake_match(players, seed);
    stepper.room.state_mut().game.pin_lengths(fixed_population);
    play(&mut stepper, seconds, |_| ());
    let rates = stepper.peers.iter().filter_map(|peer| {
        Some((fixed_population(peer.client.seat()?), peer.down_bytes as f64 / f64::from(seconds)))
    });
    rates.collect()
}

/// Counts the scripted players' deaths, and those of them that their own screens did not show coming.
///
/// The room steps three ticks at once, so a death is known to be in ticks T-2 to T. It is fair if a frame of
/// ticks T-3 to T+1 showed contact, which is within three ticks of the death wherever in the batch it fell.
pub fn unfair_deaths(mut stepper: Stepper<Arena>, seconds: u32) -> (u32, u32) {
    let mut shown = vec![(0, BTreeSet::new()); stepper.peers.len()];
    let (mut counted, mut deaths) = (BTreeSet::new(), Vec::new());
    play(&mut stepper, seconds, |stepper| {
        for (index, peer) in stepper.peers.iter().enumerate() {
            let Some((seat, state)) = peer.client.seat().zip(peer.client.state()) else { continue };
            let (last_tick, contacts) = &mut shown[index];
            if std::mem::replace(last_tick, state.predicted.tick) != *last_tick && shows_contact(state, seat)
            {
                contacts.insert(*last_tick);
            }
            let room = stepper.room.state();
            if room.game.snake(seat).is_some_and(|snake| !snake.is_alive && counted.insert(snake.life)) {
                deaths.push((index, room.tick));
            }
        }
    });
    let unfair =
        deaths.iter().filter(|(index, tick)| shown[*index].1.range(tick - 3..=tick + 1).next().is_none());
    (deaths.len() as u32, unfair.count() as u32)
}

/// Whether the player's head, as it is drawn, overlaps the wall or another body as that is drawn.
fn shows_contact(state: &PredictedState<Arena>, seat: Seat) -> bool {
    let head = |snake: &Snake| state.position(snake.seat).map(|head| head.truncate());
    let Some((own, at)) = state.predicted.game.snake(seat).and_then(|own| Some((own, head(own)?))) else {
        return false;
    };
    let touches = |other: &Snake| {
        let reach = own.radius() + other.radius();
        head(other)
            .is_some_and(|head| other.shown(head, state.fraction).any(|point| point.distance(at) < reach))
    };
    at.length() + own.radius() > FIELD_RADIUS
        || state.predicted.game.living().any(|other| other.seat != seat && touches(other))
}
