//! The Ghost mode, tested with voxel. Movement is client-side, and the room validates it by moving its own copy of each
//! player, the ghost.

mod cheats;
mod edits;
mod honest;

use super::{lag, named};
use warpback_core::{
    Ghosts, Seat, Stick,
    driver::{Notice, Stepper},
    math::{IVec2, IVec3, Vec2, Vec3},
};
use warpback_games::voxel::{Block, Deed, Input, Look, Voxel};

const ANN: Seat = Seat(0);
const BOB: Seat = Seat(1);
/// The height at which players' feet stand in the hall.
const FLOOR: i32 = 30;
const FEET: f32 = FLOOR as f32;

fn on_floor(x: i32, z: i32) -> IVec3 {
    IVec3::new(x, FLOOR, z)
}

/// Returns a flat hall with no bots or zombies except those that `build` adds. Ann and Bob have stood in `cells` for a
/// second.
fn hall(rtt_ms: f64, cells: [IVec3; 2], build: impl FnOnce(&mut Voxel)) -> Stepper<Voxel> {
    let mut stepper = Stepper::<Voxel>::new(8, 1);
    let game = &mut stepper.room.state_mut().game;
    game.populate(0, &[]);
    let block = |cell: IVec3| if cell.y < FLOOR { Block::Stone } else { Block::Air };
    game.fill(IVec3::new(-8, FLOOR - 8, -8), IVec3::new(47, 63, 15), block);
    build(game);
    for (name, (seat, cell)) in ["Ann", "Bob"].into_iter().zip([ANN, BOB].into_iter().zip(cells)) {
        stepper.add(named(name), lag(rtt_ms));
        // A glance ends a newcomer's shelter.
        let mut glance = Some(Input { look: Look::towards(Vec3::X), ..Input::default() });
        stepper.peers[seat.index()].controller = Box::new(move |_, _, _| glance.take().unwrap_or_default());
        while stepper.room.state().game.body(seat).is_none() {
            stepper.run(1);
        }
        stepper.room.state_mut().game.respawn_in(seat, cell);
    }
    stepper.run(1000);
    stepper
}

fn room(stepper: &Stepper<Voxel>) -> &Voxel {
    &stepper.room.state().game
}

fn predicted(stepper: &Stepper<Voxel>, seat: Seat) -> &Voxel {
    &stepper.peers[seat.index()].client.state().unwrap().predicted.game
}

/// Returns where the feet of a player's ghost are in the room.
fn ghost(stepper: &Stepper<Voxel>, seat: Seat) -> Vec3 {
    room(stepper).body(seat).unwrap().feet()
}

fn health(stepper: &Stepper<Voxel>, seat: Seat) -> u8 {
    room(stepper).figure(seat.0).unwrap().health
}

fn warps(stepper: &Stepper<Voxel>, seat: Seat) -> usize {
    stepper.peers[seat.index()].notices.iter().filter(|notice| matches!(notice, Notice::Warp(_))).count()
}

fn eastwards() -> Input {
    Input { stick: Stick::new(Vec2::NEG_Y), look: Look::towards(Vec3::X), ..Input::default() }
}

/// Makes a player hold this input from now on.
fn hold(stepper: &mut Stepper<Voxel>, seat: Seat, input: Input) {
    stepper.peers[seat.index()].controller = Box::new(move |_, _, _| input);
}

/// Makes a player dig, or build on, the block at a point. They do it once, as soon as their client allows it.
fn edit(stepper: &mut Stepper<Voxel>, seat: Seat, at: Vec3, block: Block) {
    let mut is_done = false;
    stepper.peers[seat.index()].controller = Box::new(move |game, _, _| {
        let look = Look::towards(at - game.own_body().unwrap().eye());
        let deed = game.edit(look, block).filter(|_| !std::mem::replace(&mut is_done, true));
        Input { look, deed, ..Input::default() }
    });
}

fn stall(stepper: &mut Stepper<Voxel>, seat: Seat, ms: f64) {
    let peer = &mut stepper.peers[seat.index()];
    peer.up.stall_until(stepper.now + ms);
    peer.down.stall_until(stepper.now + ms);
}

/// Returns the block in a cell as the room has it, as Ann predicts it, and as Bob predicts it.
fn everywhere(stepper: &Stepper<Voxel>, cell: IVec3) -> [Block; 3] {
    [room(stepper), predicted(stepper, ANN), predicted(stepper, BOB)].map(|game| game.land.block(cell))
}

/// Checks that neither player has had a warp or a desync, and that each stands where their ghost does.
fn assert_in_sync(stepper: &Stepper<Voxel>) {
    for seat in [ANN, BOB] {
        assert_eq!((warps(stepper, seat), stepper.peers[seat.index()].client.stats().desyncs), (0, 0));
        assert_eq!(predicted(stepper, seat).own_body().unwrap().feet(), ghost(stepper, seat));
    }
}
