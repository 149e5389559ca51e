//! What survives a killed relay, a full disk, and a second relay on the same data folder.

use crate::{
    fixtures::data_from,
    rankings::{fall, ranked_names},
    worlds::{DataFolder, VoxelVisitor, enter_world, request_world},
};
use rlimit::{INFINITY, Resource, prlimit};
use std::{
    process::Command,
    time::{Duration, Instant},
};
use tokio_tungstenite::tungstenite::Message;
use warpback_core::{
    Dice, Game, Stick,
    driver::{JoinRequest, Notice},
    math::{IVec3, Vec2, Vec3},
};
use warpback_games::{
    sumo::{self, Sumo},
    voxel::{Block, Deed, Input, Look, Voxel},
};
use warpback_harness::{Relay, Visitor, assert_fails_with, await_close, binary, eventually};

/// The most sumo players in one round. Each rolls off the platform, which puts a score on the leaderboard.
const FALLERS: usize = 24;

/// The voxel edits and the sumo scores that a relay had confirmed when it was killed, each with its age at the kill.
#[derive(Default)]
struct Confirmed {
    cells: Vec<(IVec3, Duration)>,
    names: Vec<(String, Duration)>,
}

/// Returns when the room stepped the visitor's confirmed tick, measured from `started`. The time of reading would not
/// do, because a visitor here may read far behind its room.
///
/// `opened` is the best estimate so far of when the room opened, in seconds from `started`. Each call refines it.
fn room_time<G: Game>(visitor: &Visitor<G>, opened: &mut f64, started: Instant) -> Duration {
    let Some(state) = visitor.client.state() else { return started.elapsed() };
    let played = f64::from(state.confirmed.tick) / f64::from(G::TICK_HZ);
    *opened = opened.min(started.elapsed().as_secs_f64() - played);
    Duration::from_secs_f64((*opened + played).max(0.0))
}

/// Reads one message that is still buffered from a killed relay. Returns `None` when there are no more.
fn read_buffered<G: Game>(visitor: &mut Visitor<G>) -> Option<Vec<Notice<G>>> {
    if let Message::Binary(bytes) = visitor.socket.read().ok()? {
        visitor.client.receive(&bytes, visitor.now());
    }
    visitor.client.frame(visitor.now(), &mut |_, _| G::Input::default());
    Some(visitor.client.take_notices())
}

/// Kills the relay after `after`. Until then one visitor builds all round itself in `world`, while others roll off the
/// sumo platform, each in a room of its own.
fn play_and_kill(relay: Relay, world: &str, after: Duration) -> Confirmed {
    let (mut builder, started) = (enter_world(&relay, world, None).0, Instant::now());
    let (mut confirmed, mut fallers, mut requested) = (Confirmed::default(), Vec::new(), Vec::new());
    let mut world_opened = f64::MAX;
    let is_over = |notices: &[Notice<Sumo>]| notices.iter().any(|it| matches!(it, Notice::GameOver(_)));
    for step in (0..).take_while(|_| started.elapsed() < after) {
        let direction = Vec2::from_angle(step as f32 * 0.13);
        let look = Look::towards(Vec3::new(direction.x, -0.5, direction.y));
        builder.step(&mut |game: &Voxel| {
            let deed = game.edit(look, Block::Lantern).filter(|_| step % 5 == 0);
            if let Some(Deed::Edit(cell, _)) = deed {
                requested.push(cell);
            }
            Input { look, deed, ..Input::default() }
        });
        let built = requested.extract_if(.., |cell| builder.block(*cell) == Block::Lantern);
        let time = room_time(&builder, &mut world_opened, started);
        confirmed.cells.extend(built.map(|cell| (cell, time)));
        if step % 2 == 0 && fallers.len() < FALLERS {
            let name = format!("{world} {step}");
            let request =
                JoinRequest { name: name.clone(), room: Some(name.clone()), ..JoinRequest::default() };
            fallers.push((name, relay.visit::<Sumo>(request), f64::MAX));
        }
        for (name, faller, opened) in &mut fallers {
            let notices = faller.step(&mut |_| sumo::Input { stick: Stick::new(Vec2::X), turbo: true });
            let time = room_time(faller, opened, started);
            confirmed.names.extend(is_over(&notices).then(|| (name.clone(), time)));
        }
    }
    let killed = started.elapsed();
    drop(relay);
    while read_buffered(&mut builder).is_some() {
        let time = room_time(&builder, &mut world_opened, started);
        let built = requested.extract_if(.., |cell| builder.block(*cell) == Block::Lantern);
        confirmed.cells.extend(built.map(|cell| (cell, time)));
    }
    for (name, faller, opened) in &mut fallers {
        while let Some(notices) = read_buffered(faller) {
            let time = room_time(faller, opened, started);
            confirmed.names.extend(is_over(&notices).then(|| (name.clone(), time)));
        }
    }
    let times =
        confirmed.cells.iter_mut().map(|it| &mut it.1).chain(confirmed.names.iter_mut().map(|it| &mut it.1));
    times.for_each(|time| *time = killed.saturating_sub(*time));
    confirmed
}

#[test]
fn after_each_kill_the_data_opens_and_under_a_second_of_it_is_lost() {
    let (data, mut dice, kills) =
        (DataFolder::new(), Dice::new(1), if std::env::var_os("SOAK").is_some() { 50 } else { 2 });
    let (mut relay, mut edits, mut scores, mut lost) = (data.relay(), 0, 0, Vec::new());
    for kill in 0..kills {
        let world = format!("world {kill}");
        let confirmed = play_and_kill(relay, &world, Duration::from_secs_f32(dice.between(4.0, 5.5)));
        relay = data.relay();
        let (visitor, ranked) = (enter_world(&relay, &world, None).0, ranked_names(&relay, "sumo"));
        lost.extend(confirmed.cells.iter().filter(|it| visitor.block(it.0) != Block::Lantern).map(|it| it.1));
        lost.extend(confirmed.names.iter().filter(|it| !ranked.contains(&it.0)).map(|it| it.1));
        (edits, scores) = (edits + confirmed.cells.len(), scores + confirmed.names.len());
        // A full leaderboard could keep the next round's scores out. So it is emptied, and so are the rooms that have been
        // resumed, whose runs would fill it again.
        drop(relay);
        data.sql().execute_batch("DELETE FROM rankings; DELETE FROM rooms").unwrap();
        relay = data.relay();
    }
    println!(
        "{kills} kills: {} of {edits} edits and {scores} scores were lost, the oldest by {:?}",
        lost.len(),
        lost.iter().max()
    );
    assert!(edits > 0 && scores > 0 && lost.iter().all(|age| age.as_secs() < 1), "{lost:?}");
}

/// A limit of zero on file size stands in for a full disk. A write past it also raises SIGXFSZ, which a full disk does
/// not, so that signal is ignored. The log goes through a pipe, which the limit does not apply to.
fn relay_whose_disk_can_fill(data: &DataFolder) -> Relay {
    let start = format!(
        "trap '' XFSZ; exec '{}' --listen 127.0.0.1:0 --data '{}' 2> >(cat >&2)",
        binary(),
        data.path("")
    );
    Relay::start_from(Command::new("bash").args(["-c", &start]))
}

fn limit_file_size(relay: &Relay, bytes: u64) {
    prlimit(relay.process.id() as i32, Resource::FSIZE, Some((bytes, INFINITY)), None).unwrap();
}

#[test]
fn a_stop_that_can_save_nowhere_says_what_is_lost_and_fails() {
    let data = DataFolder::new();
    let mut relay = relay_whose_disk_can_fill(&data);
    let (mut builder, _) = enter_world(&relay, "castle", None);
    limit_file_size(&relay, 0);
    builder.build();
    assert_eq!(relay.interrupt().code(), Some(1));
    eventually(true, || relay.log().contains("the changes since the last save are lost"));
}

#[test]
fn with_a_full_disk_play_goes_on_everyone_is_told_and_nothing_is_lost() {
    let data = DataFolder::new();
    let relay = relay_whose_disk_can_fill(&data);
    let await_unsaved = |builder: &mut Visitor<Voxel>, is_unsaved| {
        builder.play_until(Input::default(), |notice| {
            matches!(notice, Notice::Access(it) if it.is_unsaved == is_unsaved).then_some(())
        })
    };
    drop(enter_world(&relay, "hut", None));
    let (mut builder, _) = enter_world(&relay, "castle", None);
    limit_file_size(&relay, 0);
    await_unsaved(&mut builder, true);
    let cell = builder.build();
    fall(&relay, "Ann", None);
    let (head, health) = relay.get("/healthz");
    assert!(
        head.contains("200")
            && health.starts_with("saving has stopped")
            && relay.metric("saving_stopped") == 1.0
    );
    eventually(true, || relay.log().contains("cannot save the rooms, rankings and worlds"));
    assert!(enter_world(&relay, "castle", None).1.is_unsaved);
    enter_world(&relay, "hut", None);
    assert_eq!(await_close(&mut request_world(&relay, "new", None).socket).0, 4010);

    limit_file_size(&relay, INFINITY);
    await_unsaved(&mut builder, false);
    eventually("ok\n".to_owned(), || relay.get("/healthz").1);
    drop(relay);
    let relay = data.relay();
    assert_eq!(
        (enter_world(&relay, "castle", None).0.block(cell), ranked_names(&relay, "sumo")),
        (Block::Lantern, vec!["Ann".into()])
    );
}

/// The disk is a small tmpfs in a mount namespace of the test's own, which ends with its shell.
#[test]
fn on_a_full_disk_worlds_can_still_be_listed_and_deleted() {
    let (data, disk) = (data_from("format-8.sqlite"), DataFolder::new());
    let script = format!(
        "mount -t tmpfs -o size=1m tmpfs '{0}' && cd '{0}' && cp '{1}' . && ! cat /dev/zero 2>&1 >filler &&
         for action in list 'delete castle' list; do '{2}' worlds --data . $action || exit; done",
        disk.path(""),
        data.path("warpback.sqlite"),
        binary()
    );
    let output =
        Command::new("unshare").args(["--map-root-user", "--mount", "sh", "-c", &script]).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    let lines: Vec<_> = printed.lines().collect();
    assert!(output.status.success(), "{printed}{}", String::from_utf8_lossy(&output.stderr));
    assert!(lines[0].contains("No space left") && lines[1].ends_with("castle"), "{printed}");
    assert_eq!(lines[2..], ["Deleted \"castle\".", "There are no worlds."]);
}

#[test]
fn a_second_relay_on_one_folder_is_refused_until_the_first_is_gone() {
    let data = DataFolder::new();
    let first = data.relay();
    assert_fails_with(&["--listen", "127.0.0.1:0", "--data", &data.path("")], "another relay is using");
    drop(first);
    data.relay().join(None).await_welcome();
}
