//! Kills, a full disk, and a second relay.

use super::{
    commands::assert_one_line,
    rankings::{fall, names},
    worlds::{Data, enter},
    *,
};
use rlimit::{INFINITY, Resource, prlimit};
use warpback_core::{
    Dice, Stick,
    math::{IVec3, Vec2, Vec3},
};
use warpback_games::{
    sumo,
    voxel::{Block, Deed, Input, Look, Voxel},
};

const FALLERS: usize = 24;

/// What a relay had confirmed when it was killed, and how long before.
#[derive(Default)]
struct Confirmed {
    cells: Vec<(IVec3, Duration)>,
    names: Vec<(String, Duration)>,
}

/// When the room stepped the tick that a page has reached, as a page here may read far behind its room.
/// `opened` is the best guess so far of when that room began, in seconds from `started`.
fn room_time<G: Game>(page: &Visitor<G>, opened: &mut f64, started: Instant) -> Duration {
    let Some(picture) = page.client.state() else { return started.elapsed() };
    let played = f64::from(picture.confirmed.tick) / f64::from(G::TICK_HZ);
    *opened = opened.min(started.elapsed().as_secs_f64() - played);
    Duration::from_secs_f64((*opened + played).max(0.0))
}

/// Takes in one message, if any is left from a relay that is gone.
fn read_late<G: Game>(page: &mut Visitor<G>) -> Option<Vec<Notice<G>>> {
    if let Message::Binary(bytes) = page.socket.read().ok()? {
        page.client.receive(&bytes, page.now());
    }
    page.client.frame(page.now(), &mut |_, _| G::Input::default());
    Some(page.client.take_notices())
}

/// One page builds all round itself while others roll off the platform, each in a room of its own.
fn play_and_kill(relay: Relay, world: &str, after: Duration) -> Confirmed {
    let (mut builder, started) = (enter(&relay, world, None).0, Instant::now());
    let (mut confirmed, mut fallers, mut asked) = (Confirmed::default(), Vec::new(), Vec::new());
    let mut world_opened = f64::MAX;
    let is_over = |notices: &[Notice<Sumo>]| notices.iter().any(|it| matches!(it, Notice::GameOver(_)));
    for beat in (0..).take_while(|_| started.elapsed() < after) {
        let way = Vec2::from_angle(beat as f32 * 0.13);
        let look = Look::towards(Vec3::new(way.x, -0.5, way.y));
        builder.turn(&mut |game: &Voxel| {
            let deed = game.edit(look, Block::Lantern).filter(|_| beat % 5 == 0);
            if let Some(Deed::Edit(cell, _)) = deed {
                asked.push(cell);
            }
            Input { look, deed, ..Input::default() }
        });
        let built = asked.extract_if(.., |cell| builder.block(*cell) == Block::Lantern);
        let time = room_time(&builder, &mut world_opened, started);
        confirmed.cells.extend(built.map(|cell| (cell, time)));
        if beat % 2 == 0 && fallers.len() < FALLERS {
            let name = format!("{world} {beat}");
            let request =
                JoinRequest { name: name.clone(), room: Some(name.clone()), ..JoinRequest::default() };
            fallers.push((name, relay.visit::<Sumo>(request), f64::MAX));
        }
        for (name, faller, opened) in &mut fallers {
            let notices = faller.turn(&mut |_| sumo::Input { stick: Stick::new(Vec2::X), turbo: true });
            let time = room_time(faller, opened, started);
            confirmed.names.extend(is_over(&notices).then(|| (name.clone(), time)));
        }
    }
    let killed = started.elapsed();
    drop(relay);
    while read_late(&mut builder).is_some() {
        let time = room_time(&builder, &mut world_opened, started);
        let built = asked.extract_if(.., |cell| builder.block(*cell) == Block::Lantern);
        confirmed.cells.extend(built.map(|cell| (cell, time)));
    }
    for (name, faller, opened) in &mut fallers {
        while let Some(notices) = read_late(faller) {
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
        (Data::new(), Dice::new(1), if std::env::var_os("SOAK").is_some() { 50 } else { 2 });
    let (mut relay, mut edits, mut scores, mut lost) = (data.relay(), 0, 0, Vec::new());
    for kill in 0..kills {
        let world = format!("world {kill}");
        let confirmed = play_and_kill(relay, &world, Duration::from_secs_f32(dice.between(4.0, 5.5)));
        relay = data.relay();
        let (visitor, ranked) = (enter(&relay, &world, None).0, names(&relay, "sumo"));
        lost.extend(confirmed.cells.iter().filter(|it| visitor.block(it.0) != Block::Lantern).map(|it| it.1));
        lost.extend(confirmed.names.iter().filter(|it| !ranked.contains(&it.0)).map(|it| it.1));
        (edits, scores) = (edits + confirmed.cells.len(), scores + confirmed.names.len());
        // So that the next scores are not kept out of a full list.
        data.sql().execute_batch("DELETE FROM rankings").unwrap();
        eventually(0, || names(&relay, "sumo").len());
    }
    println!(
        "{kills} kills: {} of {edits} edits and {scores} scores were lost, the oldest by {:?}",
        lost.len(),
        lost.iter().max()
    );
    assert!(edits > 0 && scores > 0 && lost.iter().all(|age| age.as_secs() < 1), "{lost:?}");
}

#[test]
fn with_a_full_disk_play_goes_on_everyone_is_told_and_nothing_is_lost() {
    let data = Data::new();
    // With no room for files, a write also raises a signal, which a full disk does not. The log goes round the limit.
    let start = format!(
        "trap '' XFSZ; exec '{}' --listen 127.0.0.1:0 --data '{}' 2> >(cat >&2)",
        env!("CARGO_BIN_EXE_warpback"),
        data.path("")
    );
    let relay = Relay::start_from(Command::new("bash").args(["-c", &start]));
    let allow =
        |bytes| prlimit(relay.process.id() as i32, Resource::FSIZE, Some((bytes, INFINITY)), None).unwrap();
    let told = |builder: &mut Visitor<Voxel>, is_unsaved| {
        builder.until(Input::default(), |notice| {
            matches!(notice, Notice::Access(it) if it.is_unsaved == is_unsaved).then_some(())
        })
    };
    drop(enter(&relay, "hut", None));
    let (mut builder, _) = enter(&relay, "castle", None);
    allow(0);
    let cell = builder.build();
    told(&mut builder, true);
    fall(&relay, "Ann", None);
    let (head, health) = relay.get("/healthz");
    assert!(
        head.contains("200")
            && health.starts_with("saving has stopped")
            && relay.metric("saving_stopped") == 1.0
    );
    eventually(true, || {
        ["cannot save the worlds", "cannot save the rankings"].iter().all(|it| relay.log().contains(it))
    });
    assert!(enter(&relay, "castle", None).1.is_unsaved);
    enter(&relay, "hut", None);
    assert_eq!(closed(&mut worlds::ask(&relay, "new", None).socket).0, 4010);

    allow(INFINITY);
    told(&mut builder, false);
    eventually("ok\n".to_owned(), || relay.get("/healthz").1);
    drop(relay);
    let relay = data.relay();
    assert_eq!(
        (enter(&relay, "castle", None).0.block(cell), names(&relay, "sumo")),
        (Block::Lantern, vec!["Ann".into()])
    );
}

#[test]
fn a_second_relay_on_one_folder_is_refused_until_the_first_is_gone() {
    let data = Data::new();
    let first = data.relay();
    assert_one_line(&["--listen", "127.0.0.1:0", "--data", &data.path("")], "another relay is using");
    drop(first);
    data.relay().join(None).welcome();
}
