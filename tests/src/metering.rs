//! Plays a match so that the room's work can be measured apart from its clients' work.

use std::time::{Duration, Instant};
use warpback_core::{
    Game, Scripted,
    driver::{Sim, Stepper},
};

/// Returns a match with this many scripted players and no lag, after its first five seconds.
pub fn running_match<G: Scripted>(players: u16) -> Stepper<G> {
    let mut sim = Sim::default();
    (sim.players, sim.rtt_ms, sim.jitter_ms) = (players, 0, 0);
    let mut stepper = sim.stepper::<G>().expect("the game has that many seats");
    stepper.run(5000);
    stepper
}

/// Plays one batch of 50 ms, and delivers every message with no delay.
///
/// The room's work (reading, stepping and encoding) is passed to `meter` in pieces, and `meter` must run each one.
pub fn metered_batch<G: Game>(stepper: &mut Stepper<G>, mut meter: impl FnMut(&mut dyn FnMut())) {
    // The room's messages go into buffers that are allocated here, so that collecting them is not counted as its work.
    let (mut bytes, mut ranges) = (Vec::with_capacity(1 << 20), Vec::with_capacity(4 * stepper.peers.len()));
    for _ in 0..3 {
        stepper.now += 50.0 / 3.0;
        let mut up = Vec::new();
        for (peer, id) in stepper.peers.iter_mut().zip(1..) {
            peer.clock_ms += 50.0 / 3.0;
            let seat = peer.client.seat().expect("everyone has joined");
            while let Some((_, bytes)) = peer.down.receive(f64::MAX) {
                peer.client.receive(&bytes, peer.clock_ms);
            }
            peer.client.frame(peer.clock_ms, &mut |game, tick| (peer.controller)(game, seat, tick));
            peer.client.take_notices();
            up.extend(peer.client.take_outgoing().into_iter().map(|bytes| (id, bytes)));
        }
        let (now, room) = (stepper.now, &mut stepper.room);
        meter(&mut || {
            up.iter().for_each(|(id, bytes)| room.receive(*id, bytes, now).expect("pages are honest"));
            room.advance(now, &mut |id, message| {
                ranges.push((id, bytes.len()..bytes.len() + message.len()));
                bytes.extend_from_slice(message);
            });
        });
        for (id, message) in ranges.drain(..) {
            stepper.peers[id as usize - 1].down.send(now, bytes[message].to_vec());
        }
    }
}

/// Plays one batch as [`metered_batch`] does, and returns how long the room's work took.
pub fn timed_batch<G: Game>(stepper: &mut Stepper<G>) -> Duration {
    let mut spent = Duration::ZERO;
    metered_batch(stepper, |work| {
        let started = Instant::now();
        work();
        spent += started.elapsed();
    });
    spent
}
