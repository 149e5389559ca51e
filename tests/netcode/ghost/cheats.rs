//! Ann's client forges its movement reports. Her ghost does only what an honest player could, and Bob sees only that.

use super::*;
use warpback_core::driver::{ClientMessage, MoveReport, encode};
use warpback_games::voxel::tuning::{EYE_HEIGHT, SEATS};

const START: Vec3 = Vec3::new(0.5, FEET, 0.5);
const JUMP_HEIGHT: f32 = 4.0 * 4.0 / (2.0 * 6.5);

/// How Ann's client forges its reports.
#[derive(Clone, Copy)]
struct Liar {
    /// How many ticks it reports for each tick that passes.
    clock: u32,
    /// Whether its reports carry the newest epoch, and so acknowledge each correction, as an honest client's do.
    acknowledges_warps: bool,
    /// How many ticks old it claims that its confirmed state is.
    confirmed_age: u32,
}

const LIAR: Liar = Liar { clock: 1, acknowledges_warps: true, confirmed_age: 0 };

impl Liar {
    /// Plays for `ms`, and replaces each of Ann's reports with the input and position from `script`. That is given the
    /// seconds that have passed on her claimed clock, and the tick. Returns where her ghost was at each millisecond.
    fn forge(
        self,
        stepper: &mut Stepper<Voxel>,
        ms: u32,
        script: impl Fn(f32, u32) -> (Input, Vec3),
    ) -> Vec<Vec3> {
        // A client whose look keeps changing sends a report in every batch.
        stepper.peers[0].controller =
            Box::new(|_, _, tick| Input { look: Look::new(tick as f32, 0.0), ..Input::default() });
        let first = stepper.peers[0].client.state().unwrap().predicted.tick;
        let (mut reported, mut first_epoch, mut trail) = (first, None, vec![ghost(stepper, ANN)]);
        for _ in 0..ms {
            stepper.run(1);
            while let Some((_, bytes)) = stepper.peers[0].up.receive(f64::MAX) {
                let mut message = postcard::from_bytes::<ClientMessage<Voxel>>(&bytes).unwrap();
                if let ClientMessage::Movement { reports, .. } = &mut message {
                    let first_epoch = *first_epoch.get_or_insert(reports.epoch);
                    reports.epoch = if self.acknowledges_warps { reports.epoch } else { first_epoch };
                    reports.threshold = f32::INFINITY;
                    let until = reports
                        .reports
                        .last()
                        .map_or(reported, |last| first + (last.tick - first) * self.clock);
                    let ticks = std::mem::replace(&mut reported, until) + 1..=until;
                    let forged = ticks.map(|tick| {
                        let (input, claim) = script((tick - first) as f32 / 60.0, tick);
                        MoveReport { tick, confirmed_age: self.confirmed_age, input, claim }
                    });
                    reports.reports = forged.collect();
                }
                stepper.room.receive(1, &encode(&message), stepper.now).unwrap();
            }
            trail.extend(room(stepper).body(ANN).map(|body| body.feet()));
            let shown = predicted(stepper, BOB).figure(ANN.0).unwrap().feet();
            // The trail has one position for each batch, and a fall covers 0.8 m in one batch.
            assert!(trail.iter().rev().any(|at| at.distance(shown) < 0.5), "Bob saw her at {shown}");
        }
        assert_eq!((warps(stepper, BOB), stepper.peers[1].client.stats().desyncs), (0, 0));
        trail
    }
}

fn open_hall(build: impl FnOnce(&mut Voxel)) -> Stepper<Voxel> {
    hall(20.0, [on_floor(0, 0), on_floor(20, 14)], build)
}

fn highest(trail: &[Vec3]) -> f32 {
    trail.iter().map(|at| at.y).fold(0.0, f32::max)
}

fn jumping() -> Input {
    Input { jump: true, ..Input::default() }
}

#[test]
fn truthful_reports_are_followed_with_no_warp() {
    let mut stepper = open_hall(|_| ());
    let trail = LIAR.forge(&mut stepper, 3000, |seconds, _| (eastwards(), START + Vec3::X * 5.0 * seconds));
    assert!(trail.last().unwrap().x > 14.5 && warps(&stepper, ANN) == 0);
}

#[test]
fn flying_lifts_the_ghost_no_higher_than_a_jump() {
    let mut stepper = open_hall(|_| ());
    let trail = LIAR.forge(&mut stepper, 4000, |seconds, _| (jumping(), START + Vec3::Y * 3.0 * seconds));
    assert!((1.0..=JUMP_HEIGHT + 0.01).contains(&(highest(&trail) - FEET)) && warps(&stepper, ANN) > 0);
}

#[test]
fn jumping_in_the_air_does_not_climb_a_wall_of_two() {
    let mut stepper =
        open_hall(|game| game.fill(on_floor(1, -8), on_floor(9, 8) + IVec3::Y, |_| Block::Brick));
    let script = |seconds: f32, _| {
        (Input { jump: true, ..eastwards() }, START + Vec3::new(1.0, 2.0, 0.0) * seconds.min(1.0))
    };
    let trail = LIAR.forge(&mut stepper, 4000, script);
    assert!(highest(&trail) <= FEET + JUMP_HEIGHT + 0.01 && trail.iter().all(|at| at.x < 1.0));
}

#[test]
fn double_speed_and_teleporting_move_the_ghost_at_a_walk() {
    for claim in [|seconds: f32| START + Vec3::X * 10.0 * seconds, |_| START + Vec3::X * 40.0] {
        let mut stepper = open_hall(|_| ());
        let trail = LIAR.forge(&mut stepper, 4000, |seconds, _| (eastwards(), claim(seconds)));
        assert!((1.0..=20.5).contains(&trail.last().unwrap().x) && warps(&stepper, ANN) > 0);
        assert!(trail.windows(1001).all(|second| second[0].distance(second[1000]) <= 5.5));
    }
}

#[test]
fn a_fast_clock_moves_the_ghost_no_faster() {
    let mut stepper = open_hall(|_| ());
    let script = |seconds: f32, _| (eastwards(), START + Vec3::X * 5.0 * seconds);
    let trail = Liar { clock: 3, ..LIAR }.forge(&mut stepper, 4000, script);
    assert!((10.0..=20.5).contains(&trail.last().unwrap().x), "{:?}", trail.last());

    let mut stepper = open_hall(|_| ());
    stepper.peers[0].clock_rate = 2.0;
    hold(&mut stepper, ANN, eastwards());
    stepper.run(4000);
    assert!(ghost(&stepper, ANN).x <= 20.5);
}

#[test]
fn reports_that_are_held_back_and_sent_at_once_buy_no_leap() {
    let mut stepper = open_hall(|_| ());
    stepper.peers[0].up.stall_until(stepper.now + 2400.0);
    hold(&mut stepper, ANN, eastwards());
    for _ in 0..100 {
        let (before, tick) = (ghost(&stepper, ANN), stepper.room.state().tick);
        stepper.run(50);
        assert!(ghost(&stepper, ANN).distance(before) <= 0.251 * (stepper.room.state().tick - tick) as f32);
    }
    assert!(ghost(&stepper, ANN).x > 24.0 && warps(&stepper, ANN) == 0);
}

#[test]
fn walking_through_a_wall_leaves_the_ghost_before_it() {
    let mut stepper =
        open_hall(|game| game.fill(on_floor(3, -8), on_floor(3, 8) + IVec3::Y * 2, |_| Block::Glass));
    let trail = LIAR.forge(&mut stepper, 4000, |seconds, _| (eastwards(), START + Vec3::X * 5.0 * seconds));
    assert!(trail.iter().all(|at| at.x < 2.83) && trail.last().unwrap().x > 2.8 && warps(&stepper, ANN) > 0);
}

#[test]
fn a_client_that_ignores_its_warp_gets_no_further() {
    let mut stepper = open_hall(|_| ());
    let script = |seconds: f32, _| (eastwards(), START + Vec3::X * 10.0 * seconds);
    let trail = Liar { acknowledges_warps: false, ..LIAR }.forge(&mut stepper, 8000, script);
    assert!(warps(&stepper, ANN) == 1 && (5.0..6.0).contains(&trail.last().unwrap().x), "{:?}", trail.last());
}

#[test]
fn a_hidden_fall_hurts_as_much_as_an_honest_one() {
    let top = on_floor(0, 0) + IVec3::Y * 20;
    let tower = || {
        hall(20.0, [top, on_floor(20, 14)], |game| game.fill(on_floor(0, 0), top - IVec3::Y, |_| Block::Log))
    };
    let beside = START + Vec3::new(2.0, 20.0, 0.0);
    let (mut hovering, mut drifting, mut silent, mut honest) = (tower(), tower(), tower(), tower());
    LIAR.forge(&mut hovering, 4000, |_, _| (jumping(), beside));
    LIAR.forge(&mut drifting, 4000, |seconds, _| (Input::default(), beside - Vec3::Y * 4.0 * seconds));
    for (stepper, is_frozen, ms) in [(&mut silent, true, 6000), (&mut honest, false, 3000)] {
        hold(stepper, ANN, eastwards());
        stepper.run(500);
        stepper.peers[0].is_frozen = is_frozen;
        stepper.run(ms);
    }
    let ends = [hovering, drifting, silent, honest]
        .map(|stepper| (ghost(&stepper, ANN).y < FEET + 2.0, health(&stepper, ANN)));
    assert_eq!(ends, [(true, 4); 4]);
}

#[test]
fn claiming_a_stale_state_keeps_a_dug_floor_for_three_seconds_and_no_more() {
    let mut stepper = hall(20.0, [on_floor(0, 0), on_floor(2, 0)], |_| ());
    edit(&mut stepper, BOB, START - Vec3::Y * 0.01, Block::Air);
    let trail =
        Liar { confirmed_age: u32::MAX, ..LIAR }.forge(&mut stepper, 4000, |_, _| (Input::default(), START));
    assert_eq!((trail[2900].y, trail[4000].y), (FEET, FEET - 1.0));
}

#[test]
fn digging_reaches_eight_metres_from_the_ghost_and_not_through_walls() {
    let is_dug = |cell: IVec3, cover: Block| {
        let mut stepper = open_hall(|game| {
            game.fill(cell, cell, |_| Block::Gold);
            game.fill(cell - IVec3::X * 3, cell - IVec3::X * 3, |_| cover);
        });
        let dig = Input {
            look: Look::towards(Vec3::X),
            deed: Some(Deed::Edit(cell, Block::Air)),
            ..Input::default()
        };
        // She digs once, and claims a position that is close to the block but not far enough from her ghost for a warp.
        let script = |seconds: f32, _| {
            if seconds < 0.02 { (dig, START + Vec3::X * 4.0) } else { (Input::default(), START) }
        };
        LIAR.forge(&mut stepper, 500, script);
        room(&stepper).land.block(cell) == Block::Air
    };
    let [near, far] = [8, 9].map(|x| on_floor(x, 0) + IVec3::Y);
    assert_eq!(
        [is_dug(near, Block::Air), is_dug(far, Block::Air), is_dug(near, Block::Glass)],
        [true, false, false]
    );
}

#[test]
fn digging_on_every_tick_is_no_faster_than_five_blocks_a_second() {
    let (first, last) = (on_floor(1, 0) + IVec3::Y, on_floor(8, 0) + IVec3::Y);
    let mut stepper = open_hall(|game| game.fill(first, last, |_| Block::Gold));
    let dig = |cell| Input {
        look: Look::towards(Vec3::X),
        deed: Some(Deed::Edit(cell, Block::Air)),
        ..Input::default()
    };
    LIAR.forge(&mut stepper, 1000, |seconds, _| {
        (dig(first + IVec3::X * ((seconds - 0.001) * 10.0) as i32), START)
    });
    assert_eq!(room(&stepper).land.block(first), Block::Air);
    assert_eq!(room(&stepper).land.block(first + IVec3::X), Block::Gold);
}

#[test]
fn claiming_to_run_dodges_no_zombie() {
    let chased = || {
        let stepper = open_hall(|game| game.populate(0, &[IVec2::new(-6, 0)]));
        assert_eq!(health(&stepper, ANN), 10);
        stepper
    };
    let (mut still, mut lying) = (chased(), chased());
    still.run(3000);
    LIAR.forge(&mut lying, 3000, |_, _| (Input::default(), START + Vec3::Y * 4.5));
    assert!(health(&still, ANN) <= 6);
    assert_eq!(health(&lying, ANN), health(&still, ANN));
}

#[test]
fn a_hit_is_judged_where_the_zombie_was_on_the_screen_at_most_300_ms_back() {
    let is_hit = |aimed_ago: u32, claimed_ago: u32| {
        // The zombie walks east after Bob, and Ann aims from its side at its back edge.
        let mut stepper =
            hall(20.0, [on_floor(40, 0), on_floor(9, 0)], |game| game.populate(0, &[IVec2::ZERO]));
        stepper.room.state_mut().game.respawn_in(ANN, on_floor(4, 6));
        stepper.run(300);
        let (now, eye) = (stepper.room.state().tick, ghost(&stepper, ANN) + Vec3::Y * EYE_HEIGHT);
        let zombie = room(&stepper).figure(SEATS).unwrap().feet_at(f64::from(now - 6));
        let script = |_, tick: u32| {
            let back =
                zombie + Vec3::new((tick + 6 - now) as f32 / 30.0 - aimed_ago as f32 / 30.0 - 0.3, 1.0, 0.0);
            let deed = (tick == now + 30).then_some(Deed::Hit { zombie: SEATS, shown: tick - claimed_ago });
            (Input { look: Look::towards(back - eye), deed, ..Input::default() }, eye.with_y(FEET))
        };
        LIAR.forge(&mut stepper, 1000, script);
        room(&stepper).figure(SEATS).unwrap().health == 2
    };
    assert_eq!([is_hit(0, 0), is_hit(18, 18), is_hit(18, 0), is_hit(36, 36)], [true, true, false, false]);
}

#[test]
fn nan_and_infinity_are_warped_and_move_nothing() {
    for number in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let mut stepper = open_hall(|_| ());
        let deed = Some(Deed::Edit(IVec3::MIN, Block::Bedrock));
        let trail =
            LIAR.forge(&mut stepper, 1000, |_, _| (Input { deed, ..Input::default() }, Vec3::splat(number)));
        assert!(trail.iter().all(|at| *at == START) && warps(&stepper, ANN) > 0);
    }
}
