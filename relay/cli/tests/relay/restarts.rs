//! A relay that is alone stops or is killed, and its rooms go on when it starts again.

use crate::{
    rankings::ranked_names,
    replays::verify,
    worlds::{DataFolder, VoxelVisitor, enter_world},
};
use std::fs;
use warpback_core::{
    Game, Seat,
    driver::{CloseCode, JoinRequest, NewMatch, Notice, Role},
};
use warpback_games::{
    sumo::{Input, Sumo},
    voxel::Block,
};
use warpback_harness::{Relay, Visitor, await_close, eventually, json_of, warpback};

const CODE: &str = "k3x-9bq";

/// A touch of the controls that moves nothing.
fn turbo() -> Input {
    Input { turbo: true, ..Input::default() }
}

/// Asks for a room with no bots, in which nothing ends a run.
fn request(name: &str, room: &str) -> JoinRequest {
    let (name, secret) = (name.into(), Some(name.into()));
    JoinRequest { name, secret, room: Some(room.into()), seats: Some(1), ..JoinRequest::default() }
}

fn confirmed(visitor: &Visitor<Sumo>) -> (u32, f64) {
    let state = &visitor.client.state().unwrap().confirmed;
    (state.tick, state.game.standing(visitor.client.seat().unwrap()).unwrap().score)
}

/// Seats Ann in a room, and plays until she has been on the platform for a second. Returns her way back in too.
fn play(relay: &Relay, request: JoinRequest) -> (Visitor<Sumo>, JoinRequest) {
    let mut ann = relay.visit::<Sumo>(request.clone());
    let (_, token) = ann.await_welcome();
    while ann.client.state().is_none() || ann.client.is_finished() || confirmed(&ann).1 < 1.0 {
        ann.step(&mut |game| if game.balls[0].is_lifted() { turbo() } else { Input::default() });
        if ann.client.is_finished() {
            ann.client.again();
        }
    }
    (ann, JoinRequest { token, ..request })
}

/// Comes back, and returns once the room's snapshot is there, with the reason for a new match if one was given.
fn come_back(relay: &Relay, request: &JoinRequest) -> (Visitor<Sumo>, Option<NewMatch>) {
    let (mut visitor, mut cause) = (relay.visit::<Sumo>(request.clone()), None);
    while visitor.client.state().is_none() {
        for notice in visitor.step(&mut |_| Input::default()) {
            match notice {
                Notice::Welcome { token, .. } => assert_eq!(token, request.token, "it is the same seat"),
                Notice::NewMatch(given) => cause = Some(given),
                _ => {}
            }
        }
    }
    (visitor, cause)
}

/// Reads what the relay sent before it stopped.
fn drain(visitor: &mut Visitor<Sumo>) {
    while let Ok(message) = visitor.socket.read() {
        if message.is_binary() {
            visitor.client.receive(&message.into_data(), visitor.now());
        }
    }
}

fn count(data: &DataFolder, table: &str) -> u32 {
    data.sql().query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0)).unwrap()
}

#[test]
fn a_match_goes_on_from_its_last_tick_after_a_stop_and_from_under_a_second_before_after_a_kill() {
    for (signal, most_lost) in [("TERM", 0), ("KILL", 60)] {
        let data = DataFolder::new();
        let mut relay = data.relay();
        let (mut ann, back) = play(&relay, request("Ann", "friends"));
        relay.stop_with(signal);
        drain(&mut ann);

        let relay = data.relay();
        let (mut again, cause) = come_back(&relay, &back);
        let (before, after) = (confirmed(&ann), confirmed(&again));
        assert!(cause.is_none() && (0..=most_lost).contains(&(before.0 - after.0)), "{before:?} {after:?}");
        if signal == "TERM" {
            assert_eq!(
                again.client.state().unwrap().confirmed.game,
                ann.client.state().unwrap().confirmed.game
            );
        }
        again.play_until(turbo(), |notice| matches!(notice, Notice::Score(2.0..)).then_some(()));
        again.assert_alive();
    }
}

#[test]
fn a_private_room_is_kept_for_a_day_with_its_owner_and_its_size_and_costs_no_task() {
    let data = DataFolder::new();
    let mut relay = data.relay();
    let mut ann =
        relay.visit::<Sumo>(JoinRequest { opens_private: true, seats: Some(3), ..request("Ann", CODE) });
    ann.assert_alive();
    ann.client.leave();
    ann.flush();
    eventually(0.0, || relay.metric("rooms{game=\"sumo\"}"));
    relay.interrupt();

    let age_by =
        |hours: u32| data.sql().execute("UPDATE rooms SET saved_at = saved_at - ?", [hours * 3600]).unwrap();
    age_by(23);
    let mut relay = data.relay();
    assert_eq!(
        (relay.metric("rooms{game=\"sumo\"}"), &relay.json(&format!("/api/rooms/{CODE}"))["game"]),
        (0.0, &"sumo".into())
    );
    for (name, role) in [("Bo", Role::Member), ("Ann", Role::Owner)] {
        let mut visitor = relay.visit::<Sumo>(request(name, CODE));
        let first_role = visitor.play_until(Input::default(), |notice| match notice {
            Notice::Moderation(moderation) => Some(moderation.role),
            _ => None,
        });
        visitor.assert_alive();
        assert_eq!((first_role, visitor.client.state().unwrap().confirmed.inputs.len()), (role, 3));
        visitor.client.leave();
        visitor.flush();
        eventually(0.0, || relay.metric("rooms{game=\"sumo\"}"));
    }
    relay.interrupt();

    age_by(25);
    let mut relay = data.relay();
    assert_eq!(
        await_close(&mut relay.visit::<Sumo>(request("Ann", CODE)).socket).0,
        CloseCode::NoSuchCode as u16
    );
    relay.interrupt();
    assert_eq!(count(&data, "rooms"), 0);
}

#[test]
fn a_damaged_match_or_one_that_keeps_killing_relays_costs_that_match_alone() {
    for harm in ["state = x'0102030405060708'", "failed_resumes = 3"] {
        let data = DataFolder::new();
        let mut relay = data.relay();
        let ranked = JoinRequest { seats: None, ..request("Ann", "harmed") };
        let backs = [request("Bo", "sound"), ranked].map(|request| play(&relay, request));
        relay.interrupt();
        data.sql().execute(&format!("UPDATE rooms SET {harm} WHERE name = 'harmed'"), []).unwrap();

        let relay = data.relay();
        assert_eq!(
            backs.map(|(_, back)| come_back(&relay, &back).1),
            [None, Some(NewMatch::Damaged)],
            "{harm}"
        );
        assert_eq!(ranked_names(&relay, "sumo"), ["Ann"], "her run is ranked as it stood");
        let entry = &relay.json("/api/rankings/sumo")["entries"][0];
        let report = verify(&relay, entry["replay"].as_str().expect("its replay was kept at the stop"));
        assert_eq!(report["claims"][0]["score"], entry["score"]);
    }
}

#[test]
fn each_start_counts_against_a_stored_match_until_it_has_played_on() {
    let data = DataFolder::new();
    let (_, back) = play(&data.relay(), request("Ann", "friends"));
    let failures =
        || data.sql().query_row("SELECT failed_resumes FROM rooms", [], |row| row.get::<_, u32>(0)).unwrap();
    for starts in [1, 2] {
        drop(data.relay());
        assert_eq!(failures(), starts);
    }
    let relay = data.relay();
    let (mut ann, cause) = come_back(&relay, &back);
    while failures() > 0 {
        ann.step(&mut |_| Input::default());
    }
    assert_eq!(cause, None);
}

#[test]
fn a_room_whose_session_is_damaged_is_dropped_and_its_name_is_free() {
    let data = DataFolder::new();
    let mut relay = data.relay();
    let _playing = play(&relay, request("Ann", "friends"));
    relay.interrupt();
    data.sql().execute("UPDATE rooms SET outline = substr(outline, 1, 50)", []).unwrap();
    let relay = data.relay();
    eventually((0, true), || (count(&data, "rooms"), relay.log().contains("the stored room is damaged")));
    relay.join(Some("friends")).assert_alive();
}

#[test]
fn a_page_whose_rules_differ_under_the_same_version_is_told_so() {
    let relay = Relay::start();
    let fingerprint = relay.json("/site.json")["games"][0]["fingerprint"].as_u64().unwrap() as u32;
    let visit = |sum| relay.visit::<Sumo>(JoinRequest { fingerprint: Some(sum), ..JoinRequest::default() });
    visit(fingerprint).await_welcome();
    assert_eq!(await_close(&mut visit(fingerprint ^ 1).socket).0, CloseCode::Versions as u16);
}

#[test]
fn a_player_whose_seat_has_run_out_is_told_how_their_run_ended() {
    let relay = Relay::start();
    let (ann, back) = play(&relay, JoinRequest { seats: Some(1), ..request("Ann", "alone") });
    drop(ann);
    eventually(0.0, || relay.metric("rooms{game=\"sumo\"}"));
    let ended = relay.visit::<Sumo>(back).play_until(Input::default(), |notice| match notice {
        Notice::Lapsed(standing) => Some(standing),
        _ => None,
    });
    assert!((1.0..5.0).contains(&ended.score) && !ended.finished, "{ended:?}");
}

#[test]
fn a_closed_room_leaves_nothing_behind_and_a_backup_has_no_rooms() {
    let (data, copy) = (DataFolder::new(), DataFolder::new());
    let mut relay = data.relay();
    let (mut ann, _) = play(&relay, request("Ann", "a secret name"));
    json_of(&["backup", &copy.path(""), "--data", &data.path("")]);
    assert!(count(&data, "room_segments") > 0);
    assert!(
        !String::from_utf8_lossy(&fs::read(copy.path("warpback.sqlite")).unwrap()).contains("a secret name")
    );
    assert_eq!(copy.relay().metric("rooms{game=\"sumo\"}"), 0.0);

    ann.client.leave();
    ann.flush();
    eventually(0, || count(&data, "rooms"));
    relay.interrupt();
    assert_eq!(count(&data, "room_segments"), 0);
}

#[test]
fn a_world_that_is_imported_again_does_not_get_the_old_ones_checkpoint() {
    let data = DataFolder::new();
    let mut relay = data.relay();
    let (mut builder, _) = enter_world(&relay, "castle", None);
    data.worlds(&["export", "castle", &data.path("empty.world")]);
    let cell = builder.build();
    relay.interrupt();
    data.worlds(&["delete", "castle"]);
    data.worlds(&["import", &data.path("empty.world")]);
    let (visitor, _) = enter_world(&data.relay(), "castle", None);
    assert_eq!((visitor.block(cell), visitor.client.seat()), (Block::Air, Some(Seat(0))));
}

#[test]
fn a_stop_with_the_data_folder_gone_fails_and_names_a_folder_that_has_everything() {
    let (data, spare) = (DataFolder::new(), DataFolder::new());
    let mut command = warpback(&["--listen", "127.0.0.1:0", "--data", &data.path("inner")]);
    let mut relay = Relay::start_from(command.env("TMPDIR", spare.path("")));
    let (mut builder, _) = enter_world(&relay, "castle", None);
    let early = builder.build();
    fs::remove_dir_all(data.path("inner")).unwrap();
    let late = builder.build();
    assert_eq!(relay.interrupt().code(), Some(1));

    let rescued = fs::read_dir(spare.path("")).unwrap().next().unwrap().unwrap().path();
    assert!(relay.log().contains(&format!("--data {}", rescued.display())), "{}", relay.log());
    let (visitor, _) =
        enter_world(&Relay::start_with(&["--data", rescued.to_str().unwrap()]), "castle", None);
    assert_eq!([visitor.block(early), visitor.block(late)], [Block::Lantern; 2]);
}
