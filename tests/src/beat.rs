//! Play in which the room's work can be measured apart from its pages'.

use std::time::{Duration, Instant};
use warpback_core::{
    Game, Scripted,
    driver::{Sim, Stepper},
};

/// A room with so many scripted people and no lag, five seconds in.
pub fn under_way<G: Scripted>(players: u16) -> Stepper<G> {
    let mut sim = Sim::default();
    (sim.players, sim.rtt_ms, sim.jitter_ms) = (players, 0, 0);
    let mut stepper = sim.stepper::<G>().expect("the game has that many seats");
    stepper.run(5000);
    stepper
}

/// Plays 50 ms with no links. `meter` is given each piece of the room's work, to run: reading, stepping and encoding.
pub fn metered_beat<G: Game>(stepper: &mut Stepper<G>, mut meter: impl FnMut(&mut dyn FnMut())) {
    let (mut bytes, mut ends) = (Vec::with_capacity(1 << 20), Vec::with_capacity(4 * stepper.peers.len()));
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
                ends.push((id, bytes.len()..bytes.len() + message.len()));
                bytes.extend_from_slice(message);
            });
        });
        for (id, message) in ends.drain(..) {
            stepper.peers[id as usize - 1].down.send(now, bytes[message].to_vec());
        }
    }
}

/// The same, and returns how long the room's work took.
pub fn timed_beat<G: Game>(stepper: &mut Stepper<G>) -> Duration {
    let mut spent = Duration::ZERO;
    metered_beat(stepper, |work| {
        let started = Instant::now();
        work();
        spent += started.elapsed();
    });
    spent
}
