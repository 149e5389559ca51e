//! The published figures, and the rules' recorded checksums.

use warpback_core::{Device, Game, driver::Sim};
use warpback_games::{bomber::Bomber, race::Race, snake::Arena, sumo::Sumo, voxel::Voxel};

#[test]
fn sumo_meets_its_targets_at_150_ms() {
    for (seed, controls, most_bytes) in
        [(1, None, 400.0), (2, Some(Device::Keys), 400.0), (3, Some(Device::Stick), 500.0)]
    {
        let mut sim = Sim::default();
        (sim.players, sim.rtt_ms, sim.jitter_ms, sim.seconds, sim.seed, sim.controls) =
            (8, 150, 30, 300, seed, controls);
        let found = sim.run::<Sumo>(|| ()).unwrap();
        assert!(found.game_overs > 80 && found.drift_p99 > 0.0, "nobody fought: {found:?}");
        assert!(found.desyncs == 0 && found.warps < 8 * 5 && found.warp_threshold <= 100.0, "{found:?}");
        assert!(found.drift_p99 <= 50.0 && found.others_error_p99 <= 110.0, "{found:?}");
        assert!(found.down_bytes_per_client_s <= most_bytes, "{found:?}");
    }
}

#[test]
fn a_seed_decides_a_whole_match() {
    let run = |seed| {
        let mut sim = Sim::default();
        (sim.seconds, sim.seed) = (10, seed);
        sim.run::<Sumo>(|| ()).unwrap()
    };
    assert_eq!(run(1), run(1));
    assert_ne!(run(1).checksum, run(2).checksum);
}

#[test]
fn rules_that_change_get_a_new_version() {
    let found = [
        (Sumo::NAME, Sumo::RULES_VERSION),
        (Arena::NAME, Arena::RULES_VERSION),
        (Race::NAME, Race::RULES_VERSION),
        (Bomber::NAME, Bomber::RULES_VERSION),
        (Voxel::NAME, Voxel::RULES_VERSION),
    ]
    .map(|(game, version)| (game, version, warpback_parity::play(game, 5000)[0]));
    assert_eq!(
        found,
        [
            ("sumo", 4, 3_267_939_028),
            ("snake", 4, 2_099_016_631),
            ("race", 3, 1_429_450_069),
            ("bomber", 1, 4_176_759_678),
            ("voxel", 2, 2_107_817_940)
        ],
        "raise the game's RULES_VERSION, and record it here with its new checksum"
    );
}

#[test]
fn at_300_ms_input_delay_more_than_halves_the_warps_of_sumo() {
    let mut sim = Sim::default();
    (sim.rtt_ms, sim.seconds) = (300, 180);
    let found = sim.run::<Sumo>(|| ()).unwrap();
    // Without input delay there are 10 warps for each player in a minute.
    assert!(found.desyncs == 0 && found.game_overs > 50 && found.warps_per_player_minute < 5.0, "{found:?}");
}
