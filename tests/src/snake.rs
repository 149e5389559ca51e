//! Measures snake's bandwidth, and how many deaths are fair: visible on the victim's own screen.

use std::collections::{BTreeMap, BTreeSet};
use warpback_core::{
    Seat,
    driver::{Client, GameState, PredictedState, Sim, Stepper},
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

/// Counts the scripted players' deaths, and those of them that were unfair.
pub fn unfair_deaths(mut stepper: Stepper<Arena>, seconds: u32) -> (u32, u32) {
    let mut logs = Vec::from_iter(stepper.peers.iter().map(|_| DeathLog::default()));
    play(&mut stepper, seconds, |stepper| {
        for (log, peer) in logs.iter_mut().zip(&stepper.peers) {
            log.note_frame(&peer.client);
            log.note_batch(stepper.room.state(), peer.client.seat());
        }
    });
    DeathLog::total(&logs)
}

/// One player's deaths, and whether their own screen showed each coming.
///
/// The room steps three ticks at once, so a death is known to be in ticks T-2 to T. It is fair if a frame of
/// ticks T-3 to T+1 showed contact, which is within three ticks of the death wherever in the batch it fell.
#[derive(Default, PartialEq)]
pub struct DeathLog {
    /// The predicted tick that was last looked at.
    last_tick: u32,
    /// The predicted ticks whose first frame showed contact.
    contacts: BTreeSet<u32>,
    /// The last tick of the batch that ended each life.
    deaths: BTreeMap<u32, u32>,
}

impl DeathLog {
    /// Looks at what the client draws.
    pub fn note_frame(&mut self, client: &Client<Arena>) {
        let Some((seat, state)) = client.seat().zip(client.state()) else { return };
        let tick = state.predicted.tick;
        if std::mem::replace(&mut self.last_tick, tick) != tick && shows_contact(state, seat) {
            self.contacts.insert(tick);
        }
    }

    /// Looks at the room's state, or at the client's confirmed one. It must be shown the state after every batch.
    pub fn note_batch(&mut self, state: &GameState<Arena>, seat: Option<Seat>) {
        if let Some(snake) = seat.and_then(|seat| state.game.snake(seat)).filter(|snake| !snake.is_alive) {
            self.deaths.entry(snake.life).or_insert(state.tick);
        }
    }

    /// Returns how many deaths there were in all, and how many of them were unfair.
    pub fn total(logs: &[Self]) -> (u32, u32) {
        let fairness = logs.iter().flat_map(|log| log.deaths.values().map(|tick| log.is_fair(*tick)));
        fairness.fold((0, 0), |(deaths, unfair), is_fair| (deaths + 1, unfair + u32::from(!is_fair)))
    }

    fn is_fair(&self, tick: u32) -> bool {
        self.contacts.range(tick - 3..=tick + 1).next().is_some()
    }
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
