//! Sets up voxel matches, and measures what a join costs.

use warpback_core::{
    driver::{JoinRequest, Lag, Sim, Stepper},
    math::IVec3,
};
use warpback_games::voxel::{Block, CHUNKS, HALF_SIDE, Voxel, hash};

/// Returns the settings for a match of scripted players, who keep within 22 m of the middle. The jitter is a fifth of
/// the round trip.
pub fn voxel_sim(players: u16, rtt_ms: u32, seed: u64) -> Sim {
    let mut sim = Sim::default();
    (sim.players, sim.rtt_ms, sim.jitter_ms, sim.seed) = (players, rtt_ms, rtt_ms / 5, seed);
    sim
}

/// Returns how many chunks a newcomer is sent, and the bytes of their first second, in a world that has `layers` of 512
/// × 512 edits underground. The blocks are random, so they do not form runs that would compress.
pub fn join_cost(layers: i32) -> (usize, u64) {
    let mut stepper = Stepper::<Voxel>::new(8, 1);
    let (first, last) = (IVec3::new(-HALF_SIDE, 2, -HALF_SIDE), IVec3::new(HALF_SIDE, 1 + layers, HALF_SIDE));
    stepper.room.state_mut().game.fill(first, last, |cell| Block::HOTBAR[hash(1, cell) as usize % 9]);
    stepper.add(JoinRequest::default(), Lag { rtt_ms: 150.0, jitter_ms: 0.0 });
    stepper.run(1000);
    let peer = &stepper.peers[0];
    let land = &peer.client.state().expect("a second is long enough to join").confirmed.game.land;
    ((0..CHUNKS).filter(|chunk| land.cells(*chunk).is_some()).count(), peer.down_bytes)
}
