//! What a player asks for, or builds, while the link is down or the relay is dying is delivered afterwards, and once.

use crate::{alone, count, lag, named, push};
use warpback_core::{
    Setup,
    driver::{Notice, OwnerAction, Room, Stepper, TextCleaner},
    math::{IVec3, Vec2, Vec3},
};
use warpback_games::{
    sumo::Sumo,
    voxel::{Block, Command, Deed, Input, Look, Voxel},
};
use warpback_tests::restarts::{Disk, RULES};

/// Returns the room's chat, as a newcomer is shown it.
fn history(stepper: &mut Stepper<Sumo>) -> Vec<String> {
    let index = stepper.add(warpback_core::driver::JoinRequest { spectate: true, ..named("Cy") }, lag(0.0));
    stepper.run(200);
    let lines = stepper.peers[index].notices.iter().filter_map(|notice| match notice {
        Notice::History(lines) => Some(lines),
        _ => None,
    });
    lines.flatten().map(|line| line.text.clone()).collect()
}

#[test]
fn a_line_of_chat_arrives_once_whichever_way_the_link_died() {
    let mut stepper = alone(40.0);
    stepper.run(500);
    stepper.peers[0].client.chat("heard");
    stepper.run(200);
    stepper.peers[0].down.stall_until(stepper.now + 3000.0);
    stepper.peers[0].client.chat("answer lost");
    stepper.run(200);
    stepper.peers[0].up.stall_until(stepper.now + 2800.0);
    stepper.peers[0].client.chat("lost");
    stepper.run(2800);
    stepper.peers[0].client.disconnect();
    stepper.peers[0].client.chat("known to be down");
    stepper.connect(0);
    stepper.run(500);
    assert_eq!(history(&mut stepper), ["heard", "answer lost", "lost", "known to be down"]);
    assert_eq!(count(&stepper.peers[0], |notice| matches!(notice, Notice::Unsent { is_kept: true })), 1);
}

#[test]
fn what_a_crash_took_back_is_asked_for_again() {
    let mut stepper = alone(40.0);
    stepper.room.make_private(Some(crate::first_player()));
    stepper.peers[0].controller = Box::new(|_, _, _| push(Vec2::X));
    stepper.run(5000);
    stepper.peers[0].client.chat("stored");
    stepper.run(200);
    let mut disk = Disk::new(&mut stepper);
    stepper.peers[0].controller = Box::new(crate::circle);
    stepper.peers[0].client.chat("taken back");
    stepper.peers[0].client.again();
    stepper.peers[0].client.moderate(OwnerAction::QuietSpectators(true));
    stepper.run(400);

    disk.restart(&mut stepper, RULES);
    assert!(stepper.room.state().game.balls[0].survived > 0);
    stepper.peers[0].notices.clear();
    stepper.connect(0);
    stepper.run(2000);
    assert!(!stepper.peers[0].client.is_finished());
    assert!(
        count(&stepper.peers[0], |it| matches!(it, Notice::Moderation(it) if it.are_spectators_quiet)) > 0
    );
    assert_eq!(history(&mut stepper), ["stored", "taken back"]);
}

#[test]
fn past_five_waiting_requests_the_next_is_refused_on_the_spot() {
    let mut stepper = alone(0.0);
    stepper.run(500);
    stepper.peers[0].client.disconnect();
    for line in ["1", "1", "2", "3", "4", "5", "6"] {
        stepper.peers[0].client.chat(line);
    }
    stepper.connect(0);
    stepper.run(500);
    assert_eq!(count(&stepper.peers[0], |notice| matches!(notice, Notice::Unsent { is_kept: false })), 1);
    assert_eq!(history(&mut stepper), ["1", "2", "3", "4", "5"]);
}

#[test]
fn what_was_meant_for_one_room_is_not_sent_to_another() {
    let mut stepper = alone(0.0);
    stepper.run(500);
    stepper.peers[0].client.chat("said");
    stepper.run(200);
    stepper.peers[0].client.disconnect();
    stepper.peers[0].client.chat("waiting");
    let other = Room::new("other", &Setup::new(2, 1), TextCleaner::NATIVE, stepper.now);
    stepper.replace_room(other, stepper.now);
    stepper.connect(0);
    stepper.run(500);
    assert_eq!(count(&stepper.peers[0], |notice| matches!(notice, Notice::Unsent { is_kept: false })), 1);
    assert!(history(&mut stepper).is_empty());
}

fn in_a_world() -> Stepper<Voxel> {
    let mut stepper = Stepper::<Voxel>::new(8, 1);
    stepper.add(named("Ann"), lag(40.0));
    stepper.run(1500);
    stepper
}

/// Has Ann place one block, and returns its cell.
fn build(stepper: &mut Stepper<Voxel>) -> IVec3 {
    let look = Look::towards(Vec3::new(1.0, -0.7, 0.0));
    let deed = stepper.peers[0].client.state().unwrap().predicted.game.edit(look, Block::HOTBAR[0]);
    let Some(Deed::Edit(cell, _)) = deed else { panic!("there is nowhere to build") };
    let mut once = deed;
    stepper.peers[0].controller =
        Box::new(move |_, _, _| Input { look, deed: once.take(), ..Input::default() });
    stepper.run(300);
    cell
}

/// Runs on, and checks that the block never leaves Ann's screen and ends up in the room's world.
#[track_caller]
fn assert_delivered(stepper: &mut Stepper<Voxel>, cell: IVec3) {
    for _ in 0..200 {
        stepper.run(20);
        assert!(stepper.peers[0].client.state().unwrap().predicted.game.land.block(cell).is_solid());
    }
    assert_eq!(stepper.room.state().game.land.block(cell), Block::HOTBAR[0]);
}

#[test]
fn a_block_that_was_built_as_the_link_died_is_delivered_and_never_disappears() {
    for (cut_ms, reconnects) in [(3500, false), (10_000, true)] {
        let mut stepper = in_a_world();
        let until = stepper.now + f64::from(cut_ms);
        stepper.peers[0].up.stall_until(until);
        stepper.peers[0].down.stall_until(until);
        let cell = build(&mut stepper);
        assert!(!stepper.peers[0].client.is_stalled(stepper.peers[0].clock_ms));
        stepper.run(cut_ms - 301);
        assert!(stepper.peers[0].client.is_stalled(stepper.peers[0].clock_ms));
        assert_eq!(stepper.room.state().game.land.block(cell), Block::Air);
        if reconnects {
            stepper.connect(0);
        }
        assert_delivered(&mut stepper, cell);
    }
}

#[test]
fn a_block_that_a_crash_took_back_is_built_again() {
    let mut stepper = in_a_world();
    let mut disk = Disk::new(&mut stepper);
    let cell = build(&mut stepper);
    stepper.run(300);
    disk.restart(&mut stepper, RULES);
    assert_eq!(stepper.room.state().game.land.block(cell), Block::Air);
    stepper.connect(0);
    assert_delivered(&mut stepper, cell);
}

#[test]
fn salvage_is_no_way_to_build_far_away_quickly_or_in_a_read_only_world() {
    let built = |offset: IVec3, is_locked: bool| {
        let mut game = warpback_core::Rehearsal::<Voxel>::new(8, 1);
        let ann = warpback_core::Seat(0);
        game.join(ann);
        warpback_core::Game::permit(&mut *game, ann, !is_locked);
        let above = game.figure(0).unwrap().feet().as_ivec3() + offset;
        let cells: Vec<_> = (0..100).map(|at| above + IVec3::new(at % 10 - 5, 0, at / 10 - 5)).collect();
        let solid = |game: &Voxel| cells.iter().filter(|cell| game.land.block(**cell).is_solid()).count();
        let before = solid(&game);
        game.command(ann, Command::Salvage(cells.iter().map(|cell| (*cell, Block::HOTBAR[0])).collect()));
        game.run(1);
        solid(&game) - before
    };
    assert_eq!(
        [built(IVec3::Y * 15, false), built(IVec3::Y * 15, true), built(IVec3::new(30, 15, 0), false)],
        [24, 0, 0]
    );
}
