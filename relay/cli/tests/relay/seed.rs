//! A test can fix the seed of a relay's rooms.

use crate::worlds::{DataFolder, enter_world};
use warpback_harness::Relay;

/// Starts a relay, has a player create a voxel world on it, and returns what is stored of that world's terrain.
fn new_world(arguments: &[&str]) -> Vec<Vec<u8>> {
    let folder = DataFolder::new();
    let relay = Relay::start_with(&[&["--data", &folder.path("")], arguments].concat());
    enter_world(&relay, "castle", None);
    let file = folder.sql();
    let mut parts = file.prepare("SELECT bytes FROM world_parts ORDER BY part").unwrap();
    parts.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

#[test]
fn rooms_are_seeded_at_random_unless_a_test_gives_the_seed() {
    let seeded = new_world(&["--test-seed", "7"]);
    assert_eq!(new_world(&["--test-seed", "7"]), seeded);
    assert_ne!(new_world(&["--test-seed", "8"]), seeded);
    assert_ne!(new_world(&[]), new_world(&[]));
}
