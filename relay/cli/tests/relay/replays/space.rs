//! What gives way when the quota or the disk is full.

use super::{fall_with_replay, fetch, listed, player};
use crate::{rankings::ranked_names, worlds::DataFolder};
use std::{fs, path::Path, process::Command};
use warpback_harness::{Relay, binary, eventually};

const KIB: usize = 1024;

fn id(number: usize) -> String {
    format!("{number:032x}")
}

/// Leaves a file that counts as a replay, which is the older the lower its number.
fn leave_replay(data: &Path, number: usize, bytes: usize) {
    fs::create_dir_all(data.join("replays")).unwrap();
    fs::write(data.join(format!("replays/{number}-{}-.warpreplay", id(number))), vec![0; bytes]).unwrap();
}

/// Returns the numbers of the files that [`leave_replay`] has left and that are still there.
fn left(data: &Path) -> Vec<usize> {
    let names = fs::read_dir(data.join("replays")).unwrap().map(|file| file.unwrap().file_name());
    let numbers = names.filter_map(|name| name.to_str()?.split('-').next()?.parse().ok());
    let mut numbers: Vec<usize> = numbers.filter(|number| *number < 100).collect();
    numbers.sort_unstable();
    numbers
}

#[test]
fn over_the_quota_old_unranked_replays_go_first_and_then_those_of_the_least_played_list() {
    let data = DataFolder::new();
    let folder = data.path("");
    assert!(data.relay().interrupt().success());
    // Replays 1 to 3 are on a course that three people have raced, 4 and 5 on one that two have, and the rest on none.
    for (number, level) in [(1, "busy"), (2, "busy"), (3, "busy"), (4, "quiet"), (5, "quiet")] {
        let entry = "INSERT INTO rankings VALUES ('race', 1, ?, ?, 'Ann', 0, ?, 3, 0, NULL, ?)";
        data.sql().execute(entry, (level, format!("g-{number}"), number as f64, id(number))).unwrap();
    }
    (1..=9).for_each(|number| leave_replay(Path::new(&folder), number, 480 * KIB));
    for (quota, kept) in [
        ("4", &[1, 2, 3, 4, 5, 7, 8, 9][..]),
        ("3", &[1, 2, 3, 4, 5, 9]),
        ("2", &[1, 2, 3, 4]),
        ("1", &[1, 2]),
    ] {
        let relay = Relay::start_with(&["--data", &folder, "--max-replay-mib", quota]);
        eventually(kept.to_vec(), || left(Path::new(&folder)));
        let entries = &relay.json("/api/rankings/race?level=busy")["entries"];
        assert_eq!(
            (&entries[2]["score"], entries[2]["replay"].is_string()),
            (&3.0.into(), kept.contains(&3))
        );
    }
}

#[test]
fn with_no_quota_nothing_is_kept_and_scores_go_on() {
    let relay = Relay::start_with(&["--max-replay-mib", "0"]);
    crate::rankings::fall(&relay, "Ann", None);
    eventually(vec![None], || listed(&relay));
    assert!(!relay.folder.path().join("warpback-data/replays").exists());
}

/// The disk is a small tmpfs in a mount namespace of the relay's own. The test reaches it through the relay's root.
#[test]
fn on_a_full_disk_old_replays_make_room_for_scores_and_for_a_records_replay() {
    let disk = DataFolder::new();
    let start = format!(
        "mount -t tmpfs -o size=4m tmpfs '{0}' && mkdir '{0}/replays' &&
         for n in $(seq 10 29); do head -c 100000 /dev/zero >\"{0}/replays/$n-$(printf %032x $n)-.warpreplay\"; done &&
         exec '{1}' --listen 127.0.0.1:0 --data '{0}'",
        disk.path(""),
        binary()
    );
    let relay =
        Relay::start_from(Command::new("unshare").args(["--map-root-user", "--mount", "sh", "-c", &start]));
    let data = format!("/proc/{}/root{}", relay.process.id(), disk.path(""));
    assert!(fs::write(format!("{data}/filler"), vec![0; 4096 * KIB]).is_err());

    let id = fall_with_replay(&mut relay.visit(player("Ann", "friends")));
    let has_file = || {
        fs::read_dir(format!("{data}/replays"))
            .unwrap()
            .any(|file| file.unwrap().path().to_str().unwrap().contains(&id))
    };
    eventually(true, has_file);
    assert_eq!((ranked_names(&relay, "sumo"), listed(&relay)), (vec!["Ann".into()], vec![Some(id.clone())]));
    assert!(fetch(&relay, &id).is_some() && !relay.log().contains("cannot save"), "{}", relay.log());
    let left = left(Path::new(&data));
    assert!(left[0] > 10 && left.ends_with(&[27, 28, 29]), "{left:?}");
}
