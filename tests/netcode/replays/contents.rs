//! What a replay holds, and what it does not.

use super::verify;
use crate::{lag, named, push, token};
use warpback_core::{
    Game, Rehearsal, Seat,
    driver::{Client, Notice, OfflineRoom, Provenance, Stepper, encode},
    math::Vec2,
};
use warpback_games::{race::Race, snake::Arena, sumo::Sumo, voxel::Voxel};
use warpback_tests::{
    replays::{Recording, across_restarts},
    restarts::Disk,
};

fn of_sumo() -> Provenance {
    Provenance { game: Sumo::NAME.into(), ..Provenance::default() }
}

#[test]
fn a_replay_names_those_who_played_in_it_and_has_nothing_else_of_theirs() {
    let mut stepper = Stepper::<Sumo>::new(4, 1);
    let mut disk = Disk::new(&mut stepper);
    stepper.add(named("Early"), lag(20.0));
    stepper.run(1000);
    stepper.peers[0].client.leave();
    stepper.run(1000);
    for name in ["Ann", "Bo"] {
        stepper.add(named(name), lag(20.0));
        stepper.run(200);
    }
    stepper.peers[2].client.chat("a secret plan");
    stepper.peers[2].client.rename("Bobby".into());
    stepper.run(500);
    stepper.peers[2].client.leave();
    stepper.run(500);
    disk.checkpoint(&mut stepper);
    stepper.peers[1].controller = Box::new(|_, _, _| push(Vec2::X));
    stepper.run(6000);

    let clips = stepper.room.take_events().final_clips;
    let replay = stepper.room.replay(&clips, of_sumo()).unwrap();
    let names: Vec<_> = replay.header.cast.iter().map(|credit| credit.name.as_str()).collect();
    assert_eq!(names, ["Ann", "Bobby"]);
    let (bytes, player) = (replay.encode(), stepper.peers[1].identity.player);
    let has = |part: &[u8]| bytes.windows(part.len()).any(|window| window == part);
    assert!(has(b"Bobby"));
    for private in [&b"secret plan"[..], b"stepper", token(&stepper.peers[1]).as_bytes(), &encode(&player)] {
        assert!(!has(private), "{}", String::from_utf8_lossy(private));
    }
}

#[test]
fn a_game_with_interest_management_has_no_replays() {
    let mut snake = Recording::<Arena>::new(2, 1);
    let mut voxel = Recording::<Voxel>::new(2, 1);
    snake.play(3);
    voxel.play(3);
    snake.stepper.room.finish_all();
    voxel.stepper.room.finish_all();
    let events = [snake.stepper.room.take_events(), voxel.stepper.room.take_events()];
    assert_eq!(events[0].runs.len(), 2);
    assert!(events.iter().all(|events| events.ranked_clips.is_empty() && events.final_clips.is_empty()));
}

#[test]
fn a_laps_ghost_is_where_its_car_was_even_across_a_restart() {
    let recording = across_restarts::<Race>(3);
    let replay = recording.replays.iter().find(|replay| recording.spans_restart(replay)).unwrap();
    let (trail, seat, bytes) =
        (replay.header.trail.as_ref().unwrap(), replay.header.claims[0].seat, replay.encode());
    let at_the_end = Rehearsal::<Race>::from_replay(&bytes).unwrap();
    let lap = &at_the_end.entries[seat];
    let began = lap.lap_began - lap.best_lap.unwrap();
    assert_eq!(replay.header.cue, began - 60);
    let mut errors: Vec<f32> = (0..lap.best_lap.unwrap())
        .step_by(97)
        .map(|ticks| {
            let car = Rehearsal::<Race>::from_replay_at(&bytes, began + ticks).unwrap().place(seat).unwrap();
            car.position.distance(trail.position(ticks as f32 / 60.0))
        })
        .collect();
    errors.sort_by(f32::total_cmp);
    // A car that is put back on the road jumps, and its ghost glides.
    assert!(errors[errors.len() * 9 / 10] < 0.1, "{errors:?}");
}

#[test]
fn a_page_keeps_the_same_trail_of_its_own_best_lap_as_the_room() {
    let mut recording = Recording::<Race>::new(1, 1);
    while recording.replays.is_empty() {
        recording.play(1);
    }
    recording.play(1);
    let own = recording.stepper.peers[0].client.best_trail();
    assert!(own.is_some() && own == recording.replays[0].header.trail.as_ref());
}

#[test]
fn an_offline_run_has_a_replay() {
    let graphemes = |text: &str| text.chars().map(String::from).collect();
    let mut room = OfflineRoom::<Sumo>::new(&warpback_core::Setup::new(8, 1), named("Ann"), graphemes, 0.0);
    let (mut client, mut replays, mut scores) = (Client::<Sumo>::new(named("Ann")), Vec::new(), Vec::new());
    client.connect(0.0);
    for now in (0..30_000).step_by(16).map(f64::from) {
        client.take_outgoing().iter().for_each(|message| room.receive(message, now));
        room.advance(now, &mut |bytes| client.receive(bytes, now));
        replays.extend(room.take_replay(of_sumo));
        client.frame(now, &mut |_, _| push(Vec2::X));
        for notice in client.take_notices() {
            if let Notice::GameOver(standing) = notice {
                scores.push(standing.score);
                client.again();
            }
        }
    }
    assert!(scores.len() > 3 && !replays.last().unwrap().is_from_start());
    for (replay, score) in replays.iter().zip(scores) {
        assert_eq!(verify::<Sumo>(&replay.encode()), Ok(None));
        let claim = replay.header.claims[0];
        assert_eq!((claim.score, replay.header.name_at(Seat(0), claim.tick)), (score, Some("Ann")));
    }
}

#[test]
fn a_desync_is_reported_with_its_tick() {
    let mut stepper = crate::alone(40.0);
    stepper.run(1500);
    stepper.peers[0].client.state_mut().unwrap().confirmed.game.balls[0].knock_outs += 1;
    stepper.run(1000);
    assert_eq!(crate::count(&stepper.peers[0], |notice| matches!(notice, Notice::Desync(120))), 1);
    let events = stepper.room.take_events();
    assert_eq!((events.desyncs, events.desync_tick), (1, 120));
}
