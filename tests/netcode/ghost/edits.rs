//! Edits: who wins, who sees them, and who may make them.

use super::*;
use warpback_core::driver::JoinRequest;
use warpback_games::voxel::{CHUNKS, HALF_SIDE, tuning::MAX_EDITS};
use warpback_tests::voxel::voxel_sim;

/// Returns the middle of the floor's surface under a cell.
fn under(cell: IVec3) -> Vec3 {
    cell.as_vec3() + Vec3::new(0.5, -0.01, 0.5)
}

#[test]
fn an_edit_shows_at_once_for_its_author_and_then_for_all() {
    let (mut stepper, cell) = (hall(300.0, [on_floor(0, 0), on_floor(4, 0)], |_| ()), on_floor(2, 0));
    edit(&mut stepper, ANN, under(cell), Block::Glass);
    stepper.run(40);
    assert_eq!(everywhere(&stepper, cell), [Block::Air, Block::Glass, Block::Air]);
    for _ in 0..100 {
        stepper.run(10);
        assert_eq!(predicted(&stepper, ANN).land.block(cell), Block::Glass, "it flickered");
    }
    assert_eq!(everywhere(&stepper, cell), [Block::Glass; 3]);
}

#[test]
fn of_two_who_edit_one_block_the_first_to_reach_the_room_wins_everywhere() {
    for (late, winner) in [(BOB, Block::Brick), (ANN, Block::Glass)] {
        let (mut stepper, cell) = (hall(150.0, [on_floor(0, 0), on_floor(4, 0)], |_| ()), on_floor(2, 0));
        stall(&mut stepper, late, 400.0);
        edit(&mut stepper, ANN, under(cell), Block::Brick);
        edit(&mut stepper, BOB, under(cell), Block::Glass);
        stepper.run(40);
        assert_eq!(everywhere(&stepper, cell), [Block::Air, Block::Brick, Block::Glass]);
        stepper.run(1500);
        assert_eq!(everywhere(&stepper, cell), [winner; 3]);
        assert_in_sync(&stepper);
    }
}

#[test]
fn a_wall_stops_neither_a_client_nor_its_ghost_until_the_client_receives_it() {
    let (mut stepper, cell) = (hall(300.0, [on_floor(0, 0), on_floor(2, 3)], |_| ()), on_floor(2, 0));
    stall(&mut stepper, ANN, 2000.0);
    edit(&mut stepper, BOB, under(cell), Block::Brick);
    stepper.run(400);
    assert_eq!(everywhere(&stepper, cell), [Block::Brick, Block::Air, Block::Brick]);
    hold(&mut stepper, ANN, eastwards());
    stepper.run(1500);
    hold(&mut stepper, ANN, Input::default());
    stepper.run(1000);
    assert!(ghost(&stepper, ANN).x > 7.0);
    hold(&mut stepper, ANN, Input { look: Look::towards(Vec3::NEG_X), ..eastwards() });
    stepper.run(2000);
    assert!((ghost(&stepper, ANN).x - 3.175).abs() < 1e-4);
    assert_in_sync(&stepper);
}

#[test]
fn a_player_whose_floor_is_dug_away_falls_on_receiving_the_edit_and_so_does_the_ghost() {
    let mut stepper = hall(300.0, [on_floor(0, 0), on_floor(2, 0)], |_| ());
    stall(&mut stepper, ANN, 2000.0);
    edit(&mut stepper, BOB, under(on_floor(0, 0)), Block::Air);
    stepper.run(1900);
    assert_eq!(
        (room(&stepper).land.block(on_floor(0, 0) - IVec3::Y), ghost(&stepper, ANN).y),
        (Block::Air, FEET)
    );
    stepper.run(2000);
    assert_eq!(ghost(&stepper, ANN).y, FEET - 1.0);
    assert_in_sync(&stepper);
}

#[test]
fn a_player_who_is_built_into_walks_out() {
    let (mut stepper, cell) = (hall(300.0, [on_floor(0, 0), on_floor(2, 3)], |_| ()), on_floor(2, 0));
    stall(&mut stepper, ANN, 1500.0);
    edit(&mut stepper, BOB, under(cell), Block::Brick);
    for (input, ms) in [(eastwards(), 400), (Input::default(), 2000)] {
        hold(&mut stepper, ANN, input);
        stepper.run(ms);
    }
    assert_eq!(
        (ghost(&stepper, ANN).floor().as_ivec3(), everywhere(&stepper, cell)),
        (cell, [Block::Brick; 3])
    );
    for (input, ms) in [(eastwards(), 400), (Input::default(), 1000)] {
        hold(&mut stepper, ANN, input);
        stepper.run(ms);
    }
    assert!(ghost(&stepper, ANN).x > 4.0);
    assert_in_sync(&stepper);
}

#[test]
fn a_late_joiner_and_everyone_else_have_the_rooms_land() {
    let mut stepper = voxel_sim(6, 150, 1).stepper::<Voxel>().unwrap();
    stepper.run(30_000);
    (0..6).for_each(|seat| hold(&mut stepper, Seat(seat), Input::default()));
    stepper.add(named("Late"), lag(150.0));
    stepper.add(JoinRequest { spectate: true, ..JoinRequest::default() }, lag(150.0));
    stepper.run(1000);
    let parts = stepper.room.save();
    assert!(parts.len() > 4, "hardly anything was built");
    for seat in 0..8 {
        for chunk in parts[1..].iter().map(|(key, _)| (key - 1) as u16) {
            assert_eq!(predicted(&stepper, Seat(seat)).land.cells(chunk), room(&stepper).land.cells(chunk));
        }
        assert!((0..CHUNKS).any(|chunk| predicted(&stepper, Seat(seat)).land.cells(chunk).is_none()));
    }
}

#[test]
fn only_an_owner_can_lock_a_world_and_an_edit_that_is_refused_is_undone() {
    let mut stepper = hall(150.0, [on_floor(0, 0), on_floor(4, 0)], |_| ());
    stepper.room.grant_owner(1, None);
    let mut attempt = |locker: Seat, is_locked: bool, builder: Seat, z: i32| {
        stepper.peers[locker.index()].client.lock(is_locked);
        stepper.run(if is_locked { 100 } else { 1500 });
        edit(&mut stepper, builder, under(on_floor(2, z)), Block::Log);
        stepper.run(40);
        assert_eq!(predicted(&stepper, builder).land.block(on_floor(2, z)), Block::Log);
        stepper.run(1500);
        everywhere(&stepper, on_floor(2, z))
    };
    assert_eq!(attempt(BOB, true, BOB, -3), [Block::Log; 3]);
    assert_eq!(attempt(ANN, true, BOB, -1), [Block::Air; 3]);
    assert_eq!(attempt(BOB, false, ANN, 1), [Block::Log; 3]);
    assert_eq!(attempt(ANN, false, BOB, 3), [Block::Log; 3]);
}

#[test]
fn a_world_at_its_limit_of_edits_lets_only_edited_cells_change() {
    let fill = |game: &mut Voxel| {
        let layers = MAX_EDITS.div_ceil(512 * 512) as i32;
        game.fill(IVec3::new(-HALF_SIDE, 1, -HALF_SIDE), IVec3::new(HALF_SIDE, layers, HALF_SIDE), |_| {
            Block::Stone
        });
    };
    let mut stepper = hall(50.0, [on_floor(0, 0), on_floor(-8, 0)], fill);
    let untouched = room(&stepper).land.surface(IVec2::new(-11, 0));
    stepper.room.state_mut().game.respawn_in(BOB, untouched);
    stepper.run(1000);
    edit(&mut stepper, ANN, under(on_floor(2, 0)), Block::Air);
    edit(&mut stepper, BOB, under(untouched), Block::Air);
    stepper.run(40);
    assert_eq!(predicted(&stepper, BOB).land.block(untouched - IVec3::Y), Block::Air);
    stepper.run(1500);
    assert_eq!(everywhere(&stepper, on_floor(2, 0) - IVec3::Y), [Block::Air; 3]);
    assert!(everywhere(&stepper, untouched - IVec3::Y).iter().all(|block| block.is_solid()));
    assert!(predicted(&stepper, BOB).overview.is_full);
}

#[test]
fn a_trapped_player_can_give_up_and_start_again() {
    let mut stepper = hall(50.0, [on_floor(40, 0), on_floor(4, 0)], |_| ());
    for input in [Input { deed: Some(Deed::GiveUp), ..Input::default() }, Input::default()] {
        hold(&mut stepper, ANN, input);
        stepper.run(200);
    }
    assert_eq!(health(&stepper, ANN), 0);
    stepper.peers[0].client.again();
    stepper.run(500);
    assert!(ghost(&stepper, ANN).x < 7.0);
    assert_in_sync(&stepper);
}
