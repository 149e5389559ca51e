//! `warpback backup` and `restore`, and what is saved when SIGTERM stops a relay.

use crate::{
    fixtures::data_from,
    rankings::{fall, ranked_names, relay_on},
    worlds::DataFolder,
};
use std::fs;
use warpback_core::driver::JoinRequest;
use warpback_games::snake::{self, Arena};
use warpback_harness::{assert_fails_with, await_close, eventually, json_of};

#[test]
fn a_backup_of_a_running_relay_restores_its_rankings_worlds_and_courses() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let (data, copy, here) = (path("data"), path("copy"), env!("CARGO_MANIFEST_DIR"));
    assert_fails_with(&["backup", &copy, "--data", &data], "there is no relay's data");
    fs::create_dir_all(path("data/courses")).unwrap();
    fs::copy(format!("{here}/../../tests/course/files/bean.txt"), path("data/courses/bean.txt")).unwrap();
    json_of(&[
        "worlds",
        "import",
        &format!("{here}/../../tests/fixtures/format-1.world"),
        "--name",
        "kept",
        "--data",
        &data,
    ]);
    let relay = relay_on(data.as_ref());
    fall(&relay, "Ann", None);
    eventually(true, || json_of(&["rankings", "list", "sumo", "--data", &data])["entries"][0].is_object());
    let mut playing = relay.join(None);
    playing.await_welcome();

    assert_fails_with(&["backup", &copy, "--data", &data, "--courses", "gone"], "cannot copy gone");
    assert_eq!(json_of(&["backup", &copy, "--data", &data])["courses"], 1);
    assert_fails_with(&["backup", &copy, "--data", &data], "is there already");
    playing.assert_alive();

    let restored = relay_on(copy.as_ref());
    for address in ["/api/rankings/sumo", "/site.json"] {
        assert_eq!(restored.json(address), relay.json(address));
    }
    let world = |from: &str| {
        json_of(&["worlds", "export", "kept", &format!("{from}.world"), "--data", from]);
        fs::read(format!("{from}.world")).unwrap()
    };
    assert_eq!(world(&copy), world(&data));
}

#[test]
fn sigterm_closes_the_sockets_and_leaves_the_runs_under_way_unranked() {
    let folder = tempfile::tempdir().unwrap();
    let mut relay = relay_on(folder.path());
    let mut playing = relay.visit::<Arena>(JoinRequest { name: "Ann".into(), ..JoinRequest::default() });
    while playing.client.state().is_none_or(|state| state.confirmed.tick <= 30) {
        playing.step(&mut |_| snake::Input { dash: true, ..Default::default() });
    }
    playing.assert_alive();
    assert!(relay.stop_with("TERM").success());
    assert_eq!(await_close(&mut playing.socket), (1001, "the relay is stopping".into()));
    let relay = relay_on(folder.path());
    eventually(1.0, || relay.metric(r#"rooms{game="snake"}"#));
    assert!(ranked_names(&relay, "snake").is_empty(), "her run has not ended");
}

#[test]
fn restore_sets_the_old_file_aside_with_its_journal_and_changes_nothing_if_it_cannot_finish() {
    let (data, backup) = (data_from("format-3.sqlite"), data_from("format-3.sqlite"));
    let (folder, from) = (data.path(""), backup.path(""));
    let restore = ["restore", &from, "--data", &folder];
    let relay = data.relay();
    assert_fails_with(&restore, "cannot restore while the relay runs");
    drop(relay);

    // A write that is killed half way leaves a journal, with pages that belong to no other file.
    let sql = data.sql();
    sql.execute_batch("DELETE FROM rankings; PRAGMA cache_size = 1; BEGIN; DELETE FROM worlds; CREATE TABLE t AS SELECT zeroblob(999999)")
        .unwrap();
    let journal = fs::read(data.path("warpback.sqlite-journal")).unwrap();
    drop(sql);
    fs::write(data.path("warpback.sqlite-journal"), &journal).unwrap();

    let broken = DataFolder::new();
    fs::write(broken.path("warpback.sqlite"), "not a database").unwrap();
    assert_fails_with(&["restore", &broken.path(""), "--data", &folder], "nothing was changed");
    assert_fails_with(&["restore", &folder, "--data", &folder], "is the data folder itself");
    assert!(fs::exists(data.path("warpback.sqlite-journal")).unwrap());

    fs::write(data.path("restore.unfinished"), "").unwrap();
    assert_fails_with(&["--listen", "127.0.0.1:0", "--data", &folder], "was cut short; run it again");
    let replaced = json_of(&restore)["replaced"].as_str().unwrap().to_owned();
    assert_eq!(fs::read(format!("{replaced}/warpback.sqlite-journal")).unwrap(), journal);
    assert_eq!((ranked_names(&data.relay(), "sumo").len(), data.names()), (2, vec!["castle".into()]));
}
