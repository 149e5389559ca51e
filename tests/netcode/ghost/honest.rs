//! Honest players, on bad links.

use super::*;
use crate::cheats::survives_damage;
use std::collections::BTreeMap;
use warpback_core::Dice;
use warpback_games::voxel::{CHUNKS, Event};
use warpback_tests::voxel::{join_cost, voxel_sim};

#[test]
fn twelve_players_near_each_other_never_warp_and_cost_at_most_2000_bytes_a_second() {
    for (rtt, stall, seed) in [(0, 0, 1), (150, 0, 2), (300, 0, 3), (300, 2000, 4), (50, 2000, 5)] {
        let mut sim = voxel_sim(12, rtt, seed);
        (sim.seconds, sim.stall_ms) = (90, stall);
        let found = sim.run::<Voxel>(|| ()).unwrap();
        assert_eq!((found.warps, found.desyncs, found.warp_threshold), (0, 0, 5.0), "{sim:?}: {found:?}");
        assert!((500.0..=2000.0).contains(&found.down_bytes_per_client_s), "{sim:?}: {found:?}");
    }
}

#[test]
fn the_scripts_do_run_jump_climb_fall_round_corners_dig_down_and_build_pillars() {
    let mut stepper = voxel_sim(12, 300, 1).stepper::<Voxel>().unwrap();
    let (mut done, mut before) = (BTreeMap::<&str, u32>::new(), [None; 12]);
    for _ in 0..90 * 50 {
        stepper.run(20);
        for (peer, before) in stepper.peers.iter_mut().zip(&mut before) {
            peer.client.again();
            let body = peer.client.state().and_then(|state| state.predicted.game.own_body().copied());
            let (Some(body), Some((last, ground))) = (body, before.take()) else {
                *before = body.map(|body| (body, body.feet().y));
                continue;
            };
            let (feet, moved) = (body.feet(), body.feet() - last.feet());
            let edits_below = |block_is_solid: bool| {
                peer.notices.iter().any(|notice| match notice {
                    Notice::Event(Event::Edited { cell, now, .. }) => {
                        now.is_solid() == block_is_solid && *cell + IVec3::Y == feet.floor().as_ivec3()
                    }
                    _ => false,
                })
            };
            for (deed, is_done) in [
                ("run", moved.with_y(0.0).length() > 0.08 && !last.is_grounded && body.is_grounded),
                ("jump", last.is_grounded && moved.y > 0.0),
                ("climb", body.is_grounded && feet.y > ground),
                ("fall", body.is_grounded && feet.y < ground - 2.5),
                ("corner", last.is_blocked && !body.is_blocked && body.is_grounded && moved.length() > 0.0),
                ("pillar", edits_below(true)),
                ("dig down", last.is_grounded && moved.y <= 0.0 && !body.is_grounded && moved.x == 0.0),
            ] {
                *done.entry(deed).or_default() += u32::from(is_done);
            }
            peer.notices.clear();
            *before = Some((body, if body.is_grounded { feet.y } else { ground }));
        }
    }
    assert!(done.values().all(|count| *count >= 10), "{done:?}");
}

#[test]
fn a_ghost_walks_its_clients_trail_round_a_corner_after_a_stall() {
    let wall = |game: &mut Voxel| game.fill(on_floor(-8, 2), on_floor(3, 2) + IVec3::Y * 3, |_| Block::Brick);
    let mut stepper = hall(300.0, [on_floor(0, 0), on_floor(30, 0)], wall);
    stall(&mut stepper, ANN, 2000.0);
    for (direction, ms) in [(Vec3::X, 850), (Vec3::Z, 700), (Vec3::NEG_X, 1200)] {
        hold(&mut stepper, ANN, Input { look: Look::towards(direction), ..eastwards() });
        stepper.run(ms);
    }
    hold(&mut stepper, ANN, Input::default());
    stepper.run(1000);
    assert!(ghost(&stepper, ANN).x < 0.0 && ghost(&stepper, ANN).z > 3.0);
    assert_in_sync(&stepper);
}

#[test]
fn a_stall_longer_than_the_ghost_waits_ends_in_one_warp() {
    let mut stepper = hall(100.0, [on_floor(0, 0), on_floor(30, 9)], |_| ());
    hold(&mut stepper, ANN, eastwards());
    stall(&mut stepper, ANN, 4000.0);
    stepper.run(5000);
    hold(&mut stepper, ANN, Input::default());
    stepper.run(3000);
    assert_eq!(warps(&stepper, ANN), 1);
    assert_eq!(predicted(&stepper, ANN).own_body().unwrap().feet(), ghost(&stepper, ANN));
}

#[test]
fn a_ghost_that_is_stuck_close_by_ends_in_a_warp_too() {
    let pit = |game: &mut Voxel| game.fill(on_floor(1, -1) - IVec3::Y * 2, on_floor(1, 1), |_| Block::Air);
    let mut stepper = hall(100.0, [on_floor(0, 0), on_floor(30, 9)], pit);
    stall(&mut stepper, ANN, 4000.0);
    for (input, ms) in [(Input { jump: true, ..eastwards() }, 500), (Input::default(), 4300)] {
        hold(&mut stepper, ANN, input);
        stepper.run(ms);
    }
    let own = predicted(&stepper, ANN).own_body().unwrap().feet();
    assert_eq!((ghost(&stepper, ANN).y < FEET - 0.5, own.y, warps(&stepper, ANN)), (true, FEET, 0));
    assert!(own.distance(ghost(&stepper, ANN)) < 5.0);
    stepper.run(3000);
    assert_eq!(
        (warps(&stepper, ANN), predicted(&stepper, ANN).own_body().unwrap().feet()),
        (1, ghost(&stepper, ANN))
    );
}

#[test]
fn a_reload_and_a_hidden_tab_come_back_to_the_same_position() {
    let mut stepper = hall(100.0, [on_floor(0, 0), on_floor(30, 9)], |_| ());
    hold(&mut stepper, ANN, eastwards());
    stepper.run(1000);
    hold(&mut stepper, ANN, Input::default());
    stepper.run(500);
    let position = ghost(&stepper, ANN);
    stepper.connect(0);
    stepper.run(1000);
    for is_hidden in [true, false] {
        let peer = &mut stepper.peers[0];
        peer.client.set_hidden(is_hidden, peer.clock_ms);
        stepper.run(1);
        stepper.peers[0].is_frozen = is_hidden;
        stepper.run(if is_hidden { 60_000 } else { 1000 });
    }
    assert_eq!(ghost(&stepper, ANN), position);
    hold(&mut stepper, ANN, eastwards());
    stepper.run(1000);
    hold(&mut stepper, ANN, Input::default());
    stepper.run(500);
    assert!(ghost(&stepper, ANN).x > position.x + 4.5);
    assert_in_sync(&stepper);
}

#[test]
fn joining_a_world_of_a_million_edits_sends_only_the_chunks_nearby() {
    let (chunks, bytes) = join_cost(4);
    assert!((110..usize::from(CHUNKS) / 4).contains(&chunks), "{chunks} chunks");
    assert!((chunks as u64 * 1024..chunks as u64 * 1100).contains(&bytes), "{bytes} bytes");
}

#[test]
fn damaged_messages_panic_neither_side() {
    let mut dice = Dice::new(1);
    for seed in 0..12 {
        let damage: Vec<_> = (0..200).map(|_| (dice.below(4000) as usize, dice.below(256) as u8)).collect();
        survives_damage::<Voxel>(seed, seed % 2 == 0, &damage);
    }
}

#[test]
fn the_card_after_a_fatal_fall_stays_until_again() {
    let mut stepper = hall(50.0, [on_floor(0, 0), on_floor(4, 0)], |game| {
        game.fill(IVec3::new(8, 1, 0), IVec3::new(8, FLOOR, 0), |_| Block::Air);
    });
    stepper.room.state_mut().game.respawn_in(ANN, IVec3::new(8, 60, 0));
    crate::game_over::assert_card_stays_until_again(&mut stepper);
}
