//! `warpback course`, the host's folder of courses, and courses that visitors upload.

use std::fs;
use warpback_core::{
    Device, Player, Scripted,
    driver::{JoinRequest, LevelSpec, Notice},
};
use warpback_games::race::Race;
use warpback_harness::{Relay, Visitor, assert_fails_with, await_close, eventually, json_of};

const SMALL_LOOP: &str = "01111110\n11000011\n10000001\n11000011\n01111110\n";

fn sample(name: &str) -> String {
    format!("{}/../../tests/course/files/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn small_loop() -> LevelSpec {
    LevelSpec {
        name: "<i>Mine</i>\n".into(),
        source: warpback_course::import(SMALL_LOOP.as_bytes()).unwrap().source,
        is_reversed: false,
    }
}

fn join_with_course(relay: &Relay, room: Option<&str>, level: Option<LevelSpec>) -> Visitor<Race> {
    relay.visit(JoinRequest {
        name: "Ann".into(),
        room: room.map(Into::into),
        seats: Some(2),
        level,
        ..JoinRequest::default()
    })
}

/// Waits for the room to send its level, and returns it.
fn level_of(visitor: &mut Visitor<Race>) -> LevelSpec {
    visitor.play_until(Default::default(), |notice| matches!(notice, Notice::Level { .. }).then_some(()));
    visitor.client.level().unwrap().spec().clone()
}

#[test]
fn course_reports_and_draws_a_good_file_and_marks_a_bad_one() {
    let folder = tempfile::tempdir().unwrap();
    let [copy, preview] =
        ["BEAN.JPEG", "preview.png"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    fs::copy(sample("bean.png"), &copy).unwrap();
    let report = json_of(&["course", &copy, "--preview", &preview]);
    assert!((report["lap_length"].as_f64().unwrap() - 647.0).abs() < 10.0, "{report}");
    assert!(
        report["bot_lap_seconds"].as_f64().unwrap() > 10.0
            && report["narrowest"]["width"].as_f64().unwrap() > 10.0
    );
    let good = fs::read(&preview).unwrap();
    assert_fails_with(&["course", &sample("eight.png"), "--preview", &preview], "crosses or forks near x=1");
    assert!(good.starts_with(b"\x89PNG") && fs::read(&preview).unwrap() != good);
    assert_fails_with(&["course", &copy, "--preview", &copy], "would replace the course");
    assert_fails_with(&["course", "nowhere.png"], "cannot read nowhere.png");
}

#[test]
fn course_prints_the_id_and_saves_a_drawing_once_its_road_is_chosen() {
    assert_eq!(json_of(&["course", &sample("bean.png")])["id"], "d32a59ba32c2413a3cf11e21f12827d6");
    let (folder, two_loops) = (tempfile::tempdir().unwrap(), sample("two-loops.svg"));
    let saved = folder.path().join("saved.png").display().to_string();
    assert_fails_with(&["course", &two_loops], "; choose with --road ");
    assert_fails_with(&["course", &two_loops, "--road", "left"], "two numbers with a comma");
    let chosen = json_of(&["course", &two_loops, "--road", "270,30", "--save", &saved]);
    assert!((365.0..390.0).contains(&chosen["lap_length"].as_f64().unwrap()), "{chosen}");
    assert_eq!(json_of(&["course", &saved])["id"], chosen["id"]);
}

#[test]
fn a_hosts_folder_adds_its_courses_and_a_bad_file_stops_nothing() {
    let data = tempfile::tempdir().unwrap();
    let courses = data.path().join("courses");
    fs::create_dir(&courses).unwrap();
    fs::copy(sample("hairpins.png"), courses.join("峠.PNG")).unwrap();
    fs::copy(sample("open.png"), courses.join("open.png")).unwrap();
    let relay = Relay::start_with(&["--data", data.path().to_str().unwrap()]);
    let levels = relay.json("/site.json")["games"][2]["levels"].as_array().unwrap().clone();
    let names: Vec<_> = levels.iter().map(|level| level["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["Blossom Ring", "Switchback", "Long Meadow", "峠"]);
    assert!(relay.get(&format!("/{}", levels[3]["source"].as_str().unwrap())).0.contains("200"));
    assert_fails_with(
        &["--listen", "127.0.0.1:0", "--courses", "nowhere"],
        "cannot read the courses in nowhere",
    );
}

#[test]
fn an_uploaded_course_reaches_a_joiner_but_never_a_public_room() {
    let relay = Relay::start();
    let mut host = join_with_course(&relay, Some("ours"), Some(small_loop()));
    let played = LevelSpec { name: "<i>Mine</i>".into(), ..small_loop() };
    assert_eq!(
        [level_of(&mut host), level_of(&mut join_with_course(&relay, Some("ours"), None))],
        [played.clone(), played]
    );
    assert_ne!(level_of(&mut join_with_course(&relay, None, Some(small_loop()))).source, small_loop().source);
    for source in [vec![1, 2, 2, 1, 1], vec![0; 24 << 10], vec![0; 35 << 10]] {
        assert_eq!(
            await_close(
                &mut join_with_course(&relay, Some("odd"), Some(LevelSpec { source, ..small_loop() })).socket
            )
            .0,
            4011
        );
    }
    host.assert_alive();
}

#[test]
fn a_best_lap_is_ranked_under_its_course_and_survives_a_restart() {
    let data = tempfile::tempdir().unwrap();
    let start = || Relay::start_with(&["--data", data.path().to_str().unwrap()]);
    let (mut relay, mut script) = (start(), Player::new(Device::Stick, 1));
    let mut visitor = join_with_course(&relay, Some("ours"), Some(small_loop()));
    let time = loop {
        let notices = visitor.step(&mut |game| {
            script.tick += 1;
            game.play(&mut script)
        });
        if let Some(Notice::Time(time)) = notices.into_iter().find(|notice| matches!(notice, Notice::Time(_)))
        {
            break time;
        }
    };
    assert!(relay.interrupt().success());
    let relay = start();
    let entries =
        |level: LevelSpec| relay.json(&format!("/api/rankings/race?level={}", level.id()))["entries"].clone();
    let board = entries(LevelSpec { name: "Another name".into(), ..small_loop() });
    assert!(
        board[0]["name"] == "Ann"
            && (board[0]["score"].as_f64().unwrap() - time).abs() < 1e-9
            && board[1].is_null()
    );
    assert!(entries(LevelSpec { is_reversed: true, ..small_loop() })[0].is_null());
    assert_eq!(relay.json("/api/rankings/race")["entries"], serde_json::json!([]));
}

#[test]
fn a_private_room_keeps_its_course_while_it_is_empty() {
    let relay = Relay::start();
    let room = || JoinRequest { room: Some("k3x-9bq".into()), ..JoinRequest::default() };
    let mut maker =
        relay.visit::<Race>(JoinRequest { opens_private: true, level: Some(small_loop()), ..room() });
    let course = level_of(&mut maker);
    maker.client.leave();
    maker.flush();
    eventually(0.0, || relay.metric(r#"clients{game="race"}"#));
    assert_eq!((level_of(&mut relay.visit(room())), &course.source), (course.clone(), &small_loop().source));
}
