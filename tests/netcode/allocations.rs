//! Budgets for how often a room in steady play allocates while it reads, steps and encodes.

use warpback_core::Scripted;
use warpback_games::{bomber::Bomber, race::Race, snake::Arena, sumo::Sumo, voxel::Voxel};
use warpback_tests::metering::{metered_batch, running_match};

const BATCHES: u32 = 200;

/// Returns the room's mean number of allocations in a sixtieth of a second.
fn allocations<G: Scripted>(players: u16) -> f64 {
    let (mut stepper, mut count) = (running_match::<G>(players), 0);
    for _ in 0..BATCHES {
        metered_batch(&mut stepper, |work| count += allocation_counter::measure(work).count_total);
        stepper.peers.iter_mut().for_each(|peer| peer.client.again());
    }
    assert!(count > 0 && stepper.peers.iter().all(|peer| peer.client.stats().desyncs == 0));
    count as f64 / f64::from(3 * BATCHES)
}

#[test]
fn a_steady_tick_keeps_to_its_budget() {
    let found = [
        ("sumo", allocations::<Sumo>(8), 2.0),
        ("race", allocations::<Race>(7), 2.0),
        ("bomber", allocations::<Bomber>(2), 1.0),
        ("snake", allocations::<Arena>(8), 10.0),
        ("voxel", allocations::<Voxel>(8), 10.0),
    ];
    println!("{found:.1?}");
    assert!(found.iter().all(|(_, count, budget)| count <= budget), "{found:.1?}");
}
