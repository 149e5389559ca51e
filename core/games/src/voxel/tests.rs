//! Tests of voxel's movement, zombies, terrain and stored format.

use super::{referee::flat, tuning::*, *};
use proptest::{prelude::*, test_runner::RngSeed};
use warpback_core::{
    Rehearsal, Stick, Things,
    math::{IVec2, Vec2, Vec3},
};

const ANN: Seat = Seat(0);
const BOB: Seat = Seat(1);
/// The y of the feet of someone who stands on the staged floor.
const FLOOR: i32 = 60;

fn floor(cell: IVec3) -> bool {
    cell.y < 0
}

fn on_floor(x: i32, z: i32) -> IVec3 {
    IVec3::new(x, FLOOR, z)
}

/// A floor in the sky with one zombie at its origin. Ann is near enough to have woken it, but out of its sight.
fn staged() -> Rehearsal<Voxel> {
    let mut game = Rehearsal::<Voxel>::new(8, 1);
    game.populate(0, &[IVec2::ZERO]);
    game.fill(IVec3::new(-30, FLOOR - 1, -30), IVec3::new(30, FLOOR - 1, 30), |_| Block::Stone);
    game.join(ANN);
    game.respawn_in(ANN, on_floor(25, 0));
    game.run(20);
    game
}

fn zombie(game: &Rehearsal<Voxel>) -> &zombie::Zombie {
    &game.referee.as_ref().unwrap().zombies[0]
}

fn health(game: &Rehearsal<Voxel>) -> u8 {
    game.figure(ANN.0).unwrap().health
}

#[test]
fn walking_is_five_metres_a_second_in_every_direction() {
    for (tilt, yaw) in [(Vec2::NEG_Y, 0.0), (Vec2::ONE, 0.0), (Vec2::X, 2.1), (Vec2::NEG_Y, 4.0)] {
        let (mut body, look) = (Body::default(), Look::new(yaw, -1.5));
        let stride = Input { stick: Stick::new(tilt), look, ..Input::default() }.stride();
        (0..60).for_each(|_| _ = body.walk(stride, false, floor));
        assert!((body.feet().length() - 5.0).abs() < 0.005, "{body:?}");
        assert!(tilt != Vec2::NEG_Y || flat(look.direction()).normalize().dot(flat(body.feet())) > 4.99);
    }
}

#[test]
fn gravity_is_six_and_a_half_metres_a_second_squared() {
    let mut body = Body::standing_in(IVec3::Y * 20);
    (0..120).for_each(|_| _ = body.walk(IVec2::ZERO, false, floor));
    assert!((20.0 - body.feet().y - 6.5 * 2.0 * 2.0 / 2.0).abs() < 0.01, "{body:?}");
}

#[test]
fn a_jump_starts_at_four_metres_a_second_only_from_the_ground_and_costs_nothing() {
    let (mut body, mut peak, mut landings) = (Body::standing_in(IVec3::ZERO), 0.0_f32, Vec::new());
    for _ in 0..230 {
        landings.extend(body.walk(IVec2::ZERO, true, floor));
        peak = peak.max(body.feet().y);
    }
    assert!((peak - 4.0 * 4.0 / (2.0 * 6.5)).abs() < 0.005, "{peak}");
    assert_eq!(landings, [0, 0, 0]);
}

#[test]
fn fall_damage_is_half_the_speed_over_four_rounded_and_never_negative() {
    for metres in [1, 3, 5, 9, 12, 20, 30, 46, 60] {
        let mut body = Body::standing_in(IVec3::Y * metres);
        let damage = (0..999).find_map(|_| body.walk(IVec2::ZERO, false, floor)).unwrap();
        let impact = (2.0 * 6.5 * metres as f32).sqrt();
        assert_eq!(f32::from(damage), ((impact - 4.0) / 2.0).round().max(0.0), "{metres} m");
    }
}

#[test]
fn a_body_is_35_by_170_centimetres() {
    let mut body = Body::standing_in(IVec3::ZERO);
    let mut peak = 0.0_f32;
    for _ in 0..60 {
        body.walk(IVec2::X * WALK, true, |cell| floor(cell) || cell.x == 2 || cell.y == 2);
        peak = peak.max(body.feet().y);
    }
    assert!((body.feet().x - (2.0 - 0.175)).abs() < 1e-6 && (peak - 0.3).abs() < 1e-6, "{body:?} {peak}");
}

#[test]
fn reach_is_eight_metres_and_looking_straight_down_works() {
    let body = Body::standing_in(IVec3::ZERO);
    let dig = |look, wall: i32| {
        aim::edited_cell(&body, look, Block::Air, |cell| {
            if cell.x == wall || cell.y == 0 { Block::Dirt } else { Block::Air }
        })
    };
    assert_eq!(dig(Look::towards(Vec3::X), 8), Some(IVec3::new(8, 1, 0)));
    assert_eq!(dig(Look::towards(Vec3::X), 9), None);
    assert_eq!(dig(Look::towards(Vec3::NEG_Y), 9), Some(IVec3::ZERO));
    assert_eq!(Look::new(f32::NAN, f32::NAN), Look::default());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn no_walk_enters_a_block(seed: u32, moves in prop::collection::vec((-WALK..=WALK, -WALK..=WALK, any::<bool>()), 20)) {
        let is_solid = |cell: IVec3| floor(cell) || cell.abs().max_element() > 1 && hash(seed, cell).is_multiple_of(4);
        let mut body = Body::standing_in(IVec3::ZERO);
        for (x, z, jump) in moves.into_iter().flat_map(|held| [held; 20]) {
            body.walk(IVec2::new(x, z), jump, is_solid);
            let near = (0..27).map(|n| body.eye().floor().as_ivec3() + IVec3::new(n % 3 - 1, n / 9 - 2, n / 3 % 3 - 1));
            prop_assert!(!near.into_iter().any(|cell| is_solid(cell) && body.overlaps(cell)));
        }
    }

    #[test]
    fn a_chunks_edits_survive_the_wire(edits in prop::collection::vec((0..300_u16, 0..9_usize), 0..200)) {
        let mut chunk = chunk::Chunk::default();
        edits.into_iter().for_each(|(index, block)| chunk.set(index * 54 % 16384 / 40, Block::HOTBAR[block]));
        let copy = chunk::Chunk::with_edits(chunk.edits()).unwrap();
        prop_assert_eq!((copy.digest, copy.rims, copy.edits()), (chunk.digest, chunk.rims, chunk.edits()));
    }
}

#[test]
fn a_zombie_sees_ten_metres_walks_at_two_a_second_faces_its_prey_and_stops_within_one() {
    let mut game = staged();
    game.respawn_in(ANN, on_floor(10, 1));
    game.run(100);
    assert_eq!((zombie(&game).target, zombie(&game).body.feet().x), (None, 0.5));
    game.respawn_in(ANN, on_floor(10, 0));
    game.run(20);
    let from = zombie(&game).body.feet();
    game.run(60);
    assert!((zombie(&game).body.feet() - from).abs_diff_eq(Vec3::X * 2.0, 1e-4));
    assert!((zombie(&game).figure.yaw() - std::f32::consts::FRAC_PI_2).abs() < 0.03);
    game.run(260);
    assert!((0.9..=1.0).contains(&(10.5 - zombie(&game).body.feet().x)));
}

#[test]
fn a_zombie_thinks_every_33_ms_and_picks_a_target_on_every_tenth_thought() {
    let (mut picked, mut dropped) = (Vec::new(), Vec::new());
    for delay in 0..40 {
        let mut game = staged();
        game.run(delay);
        for (x, found) in [(5, &mut picked), (25, &mut dropped)] {
            game.run(delay * u32::from(x == 25));
            game.respawn_in(ANN, on_floor(x, 0));
            let ticks = (1..).find(|_| (game.run(1), zombie(&game).target.is_some() == (x == 5)).1);
            found.extend(ticks);
        }
    }
    assert_eq!((picked.iter().min(), picked.iter().max()), (Some(&1), Some(&20)));
    assert_eq!((dropped.iter().min(), dropped.iter().max()), (Some(&1), Some(&2)));
}

#[test]
fn a_zombie_keeps_its_target_until_it_is_out_of_range_and_then_goes_home() {
    let mut game = staged();
    game.respawn_in(ANN, on_floor(9, 0));
    game.run(40);
    game.join(BOB);
    game.respawn_in(BOB, on_floor(1, 3));
    game.run(100);
    assert_eq!(zombie(&game).target, Some(ANN));
    game.respawn_in(ANN, on_floor(25, 0));
    game.run(22);
    assert_eq!(zombie(&game).target, Some(BOB));
    game.leave(BOB);
    game.run(200);
    assert!(flat(zombie(&game).body.feet()).distance(Vec2::splat(0.5)) <= 1.0);
}

#[test]
fn a_zombie_strikes_within_two_metres_for_two_points_once_a_second_and_the_dead_respawn() {
    let mut game = staged();
    game.respawn_in(ANN, on_floor(5, 0));
    let mut blows = Vec::new();
    for _ in 0..500 {
        let (before, gap) = (health(&game), 5.5 - zombie(&game).body.feet().x);
        game.run(1);
        blows.extend((health(&game) != before).then_some((game.tick(), before - health(&game), gap)));
    }
    assert!(blows.len() == 5 && (1.9..=2.0).contains(&blows[0].2), "{blows:?}");
    assert!(blows.windows(2).all(|pair| pair[1].0 - pair[0].0 == 60 && pair[0].1 == 2), "{blows:?}");
    assert!(game.standing(ANN).unwrap().finished && game.place(ANN).is_none());
    game.command(ANN, Command::Respawn);
    assert_eq!(health(&game), 10);
}

#[test]
fn a_zombie_dies_of_three_hits_and_comes_back_at_home() {
    let mut game = staged();
    for left in [2, 1, 0] {
        game.referee.as_mut().unwrap().strike(ANN, 0, Look::default());
        assert_eq!(zombie(&game).figure.health, left);
    }
    game.run(100);
    assert!(!zombie(&game).is_shown && game.standing(ANN).unwrap().score == 1.0);
    game.run(REVIVAL_TICKS);
    assert!(zombie(&game).is_active() && zombie(&game).body.feet().z == 0.5);
}

#[test]
fn a_zombie_jumps_a_step_falls_in_a_hole_and_neither_rounds_nor_strikes_through_a_wall() {
    let after = |first: IVec3, last: IVec3, block| {
        let mut game = staged();
        game.fill(first, last, |_| block);
        game.respawn_in(ANN, on_floor(4, 0));
        game.run(330);
        (zombie(&game).body.feet(), health(&game))
    };
    let (feet, health) = after(on_floor(2, -1), on_floor(2, 1), Block::Stone);
    assert!(feet.x > 3.0 && health < 10, "{feet}");
    assert!(after(on_floor(2, 0) - IVec3::Y, on_floor(3, 0), Block::Air).0.y < FLOOR as f32 - 3.0);
    let (feet, health) = after(on_floor(3, -1), on_floor(3, 1) + IVec3::Y * 3, Block::Stone);
    assert!(feet.x < 3.0 && feet.z == 0.5 && health == 10, "{feet}");
}

#[test]
fn the_land_has_hills_caves_and_trees_and_generator_one_never_changes() {
    let land = Land::new(7);
    let (mut sum, mut counts, mut caves) = (0, [0; 17], 0);
    for chunk in (0..CHUNKS).step_by(7) {
        let cells = land.cells(chunk).unwrap();
        cells.iter().for_each(|block| counts[*block as usize] += 1);
        sum = cells.iter().fold(sum, |sum, block| hash(sum, IVec3::splat(*block as i32)));
        caves += (256..cells.len())
            .filter(|&at| cells[at] == Block::Stone && cells[at - 256] == Block::Air)
            .count();
    }
    let heights = || (-250..250).map(|x| land.surface(IVec2::splat(x)).y);
    assert!(heights().max().unwrap() - heights().min().unwrap() > 20 && caves > 1000);
    assert!(counts[..=Block::Crystal as usize].iter().all(|count| *count > 100), "{counts:?}");
    assert_eq!(land.block(IVec3::new(256, 70, 0)), Block::Bedrock);
    assert_eq!(sum, 3_394_343_623, "stored worlds depend on this: add a generator instead");
}

#[test]
fn a_world_is_saved_as_its_seed_and_edits_and_format_one_still_opens() {
    let mut game = staged();
    let mut copy = Rehearsal::<Voxel>::new(8, 2);
    copy.restore(&game.save()).unwrap();
    assert!((0..CHUNKS).step_by(3).all(|chunk| copy.land.cells(chunk) == game.land.cells(chunk)));
    assert_eq!(
        (game.save(), copy.save(), copy.referee.as_ref().unwrap().edit_count),
        (vec![], vec![], 61 * 61)
    );

    copy.restore(&[(0, vec![1, 1, 7]), (1, vec![1, 0x81, 2, 2, 13, 0])]).unwrap();
    assert_eq!([-255, -254].map(|x| copy.land.block(IVec3::new(x, 1, -256))), [Block::Brick, Block::Air]);
    assert_eq!(copy.land.cells(500), Land::new(7).cells(500));
}

#[test]
fn a_damaged_or_newer_world_is_refused_with_the_cause() {
    let head = (0, vec![1, 1, 7]);
    for (parts, cause) in [
        (vec![], "no seed"),
        (vec![(0, vec![2, 1])], "newer release"),
        (vec![(0, vec![1, 2, 7])], "newer release"),
        (vec![head.clone(), (1025, vec![0])], "part 1025"),
        (vec![head.clone(), (3, vec![1, 0, 1, 99])], "part 3"),
        (vec![head.clone(), (3, vec![1, 0xff, 0x7f, 2, 1, 1])], "part 3"),
    ] {
        assert!(Rehearsal::<Voxel>::new(8, 1).restore(&parts).unwrap_err().contains(cause), "{parts:?}");
    }
}

#[test]
fn bots_wander_a_quiet_world_change_nothing_and_make_way_for_people() {
    let mut game = Rehearsal::<Voxel>::new(SEATS, 1);
    game.save();
    game.run(1);
    let from = game.place(Seat(255)).unwrap().position;
    game.run(1200);
    assert!(game.place(Seat(255)).unwrap().position.distance(from) > 2.0);
    assert_eq!((game.overview().leaders.len(), game.save()), (4, vec![]));
    (0..4).for_each(|seat| game.join(Seat(seat)));
    game.run(1);
    assert!(game.overview().leaders.iter().all(|(seat, ..)| seat.0 < 4));
}

#[test]
fn every_machine_agrees() {
    warpback_core::sync_test::<Voxel>();
}

#[test]
fn a_world_without_zombies_has_none_and_is_stored_as_any_other() {
    let count = |game: &Voxel| game.referee.as_ref().unwrap().zombies.len();
    let mut usual = Rehearsal::<Voxel>::new(8, 1);
    let mut peaceful = Rehearsal::<Voxel>::with_options(8, 1, "zombies=off");
    let parts = usual.save();
    assert_eq!(peaceful.save(), parts);
    peaceful.restore(&parts).unwrap();
    peaceful.join(ANN);
    peaceful.run(60);
    assert_eq!([count(&usual), count(&peaceful)], [tuning::ZOMBIES.into(), 0]);
}
