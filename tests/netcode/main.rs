//! The room and the client against each other on stepped time, playing the real games.

mod allocations;
mod authority;
mod cheats;
mod connection;
mod faults;
mod figures;
mod friends;
mod game_over;
mod ghost;
mod leaving;
mod levels;
mod limits;
mod nearby;
mod prediction;
mod props;
mod scores;
mod sync;
mod text;
mod timing;
mod turns;

use warpback_core::{
    Seat, Stick,
    driver::{JoinRequest, Lag, Notice, Peer, Stepper},
    math::Vec2,
};
use warpback_games::sumo::{Ball, Input, Sumo};

fn lag(rtt_ms: f64) -> Lag {
    Lag { rtt_ms, jitter_ms: 0.0 }
}

fn named(name: &str) -> JoinRequest {
    JoinRequest { name: name.into(), ..JoinRequest::default() }
}

fn push(tilt: Vec2) -> Input {
    Input { stick: Stick::new(tilt), turbo: false }
}

/// Circles the centre, so that the input changes all the time and the ball never falls.
fn circle(game: &Sumo, seat: Seat, tick: u32) -> Input {
    let ball = &game.balls[seat.index()];
    push(
        (Vec2::from_angle(tick as f32 * 0.05) * 250.0 - ball.position - ball.velocity * 15.0)
            .normalize_or_zero(),
    )
}

/// One person who circles, in a room with no bots.
fn alone(rtt_ms: f64) -> Stepper<Sumo> {
    let mut stepper = Stepper::new(1, 1);
    stepper.add(named("Ann"), lag(rtt_ms));
    stepper.peers[0].controller = Box::new(circle);
    stepper.peers[0].client.keep_samples();
    stepper
}

fn ball(stepper: &Stepper<Sumo>, seat: usize) -> &Ball {
    &stepper.room.state().game.balls[seat]
}

/// How many ticks the page's guess is ahead of the room's clock.
fn lead<G: warpback_core::Game>(stepper: &Stepper<G>, peer: usize) -> i64 {
    let room = f64::from(stepper.room.state().tick + 3) - (stepper.room.next_wake() - stepper.now) * 0.06;
    (f64::from(stepper.peers[peer].client.state().unwrap().predicted.tick) - room).round() as i64
}

/// Runs on, and returns the first peer's worst drift meanwhile.
fn drift_over(stepper: &mut Stepper<Sumo>, ms: u32) -> f32 {
    let before = stepper.peers[0].client.stats().own_errors.len();
    stepper.run(ms);
    let errors = &stepper.peers[0].client.stats().own_errors[before..];
    assert!(errors.len() as u32 > ms / 25, "only {} ticks were measured", errors.len());
    errors.iter().copied().fold(0.0, f32::max)
}

/// Nothing passes either way for the first peer.
fn stall(stepper: &mut Stepper<Sumo>, ms: f64) {
    stepper.peers[0].up.stall_until(stepper.now + ms);
    stepper.peers[0].down.stall_until(stepper.now + ms);
}

fn count(peer: &Peer<Sumo>, is_one: impl Fn(&Notice<Sumo>) -> bool) -> usize {
    peer.notices.iter().filter(|notice| is_one(notice)).count()
}

fn token(peer: &Peer<Sumo>) -> String {
    let tokens = peer.notices.iter().filter_map(|notice| match notice {
        Notice::Welcome { token, .. } => token.clone(),
        _ => None,
    });
    tokens.into_iter().next().unwrap()
}
