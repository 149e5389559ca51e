//! Persistent worlds, their owners, and `warpback worlds`.

use serde_json::Value;
use std::{
    fs,
    time::{Duration, Instant},
};
use warpback_core::{
    driver::{Access, JoinRequest, Notice},
    math::{IVec3, Vec3},
};
use warpback_games::voxel::{Block, Deed, Input, Look, Voxel};
use warpback_harness::{Relay, Visitor, assert_fails_with, await_close, eventually, json_of};

const FORMAT_ONE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/format-1.world");
const STEPS_PER_DIRECTION: usize = 60;

/// A temporary data folder, which outlives the relays that a test starts on it.
pub struct DataFolder(tempfile::TempDir);

impl DataFolder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    /// Starts a relay on this folder.
    pub fn relay(&self) -> Relay {
        Relay::start_with(&["--data", &self.path("")])
    }

    /// Starts a relay on this folder that has the tests' admin token.
    pub fn relay_with_admin(&self) -> Relay {
        Relay::start_with_admin(&["--data", &self.path("")])
    }

    /// Opens the relay's database directly.
    pub fn sql(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.path("warpback.sqlite")).unwrap()
    }

    /// Runs `warpback worlds` on this folder, and returns its JSON.
    pub fn worlds(&self, arguments: &[&str]) -> Value {
        json_of(&[&["worlds", "--data", &self.path("")], arguments].concat())
    }

    #[track_caller]
    pub fn assert_worlds_fails(&self, arguments: &[&str], cause: &str) {
        assert_fails_with(&[&["worlds", "--data", &self.path("")], arguments].concat(), cause);
    }

    pub fn names(&self) -> Vec<String> {
        let list = self.worlds(&["list"]);
        list["worlds"]
            .as_array()
            .unwrap()
            .iter()
            .map(|world| world["name"].as_str().unwrap().into())
            .collect()
    }
}

/// Asks to join a voxel world, and does not wait for the answer.
pub fn request_world(relay: &Relay, world: &str, key: Option<&str>) -> Visitor<Voxel> {
    relay.visit(JoinRequest { room: Some(world.into()), key: key.map(Into::into), ..JoinRequest::default() })
}

/// Joins a voxel world, and waits until the visitor has a body in it. Also returns the latest `Access` that it was
/// sent.
pub fn enter_world(relay: &Relay, world: &str, key: Option<&str>) -> (Visitor<Voxel>, Access) {
    let (mut visitor, mut access) = (request_world(relay, world, key), None);
    while access.is_none() || visitor.client.state().and_then(|it| it.predicted.game.own_body()).is_none() {
        for notice in visitor.step(&mut |_| Input::default()) {
            if let Notice::Access(latest) = notice {
                access = Some(latest);
            }
        }
    }
    (visitor, access.unwrap())
}

/// What a visitor can do in a voxel world.
pub trait VoxelVisitor {
    /// Returns the block at `cell` in the confirmed state.
    fn block(&self, cell: IVec3) -> Block;

    /// Puts a lantern on the ground, and returns its cell once the relay has confirmed the edit.
    fn build(&mut self) -> IVec3;
}

impl VoxelVisitor for Visitor<Voxel> {
    fn block(&self, cell: IVec3) -> Block {
        self.client.state().unwrap().confirmed.game.land.block(cell)
    }

    fn build(&mut self) -> IVec3 {
        // The land is random, and a tree or another player may be in the way, so each direction is tried in turn.
        let directions = [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z];
        let mut tried = Vec::new();
        for direction in directions.into_iter().cycle() {
            let (look, tries) = (Look::towards(direction - 0.6 * Vec3::Y), tried.len());
            for _ in 0..STEPS_PER_DIRECTION {
                self.step(&mut |game| {
                    let deed = game.edit(look, Block::Lantern).filter(|_| tried.len() == tries);
                    if let Some(Deed::Edit(cell, _)) = deed {
                        tried.push(cell);
                    }
                    Input { look, deed, ..Input::default() }
                });
                if let Some(cell) = tried.iter().find(|cell| self.block(**cell) == Block::Lantern) {
                    return *cell;
                }
            }
        }
        unreachable!("the directions go round for ever")
    }
}

#[test]
fn an_edit_that_is_a_second_old_survives_a_kill_and_a_new_one_survives_a_stop() {
    let data = DataFolder::new();
    let relay = data.relay();
    let (mut visitor, _) = enter_world(&relay, "castle", None);
    let (first, accepted) = (visitor.build(), Instant::now());
    while accepted.elapsed() < Duration::from_secs(1) {
        visitor.step(&mut |_| Input::default());
    }
    drop(relay);

    let mut relay = data.relay();
    let (mut visitor, _) = enter_world(&relay, "castle", None);
    assert_eq!(visitor.block(first), Block::Lantern);
    let second = visitor.build();
    assert!(relay.interrupt().success());
    let (visitor, _) = enter_world(&data.relay(), "castle", None);
    assert_eq!([visitor.block(first), visitor.block(second)], [Block::Lantern; 2]);
}

#[test]
fn the_owner_gets_a_key_that_is_not_stored_and_a_lock_lasts() {
    let data = DataFolder::new();
    let mut relay = data.relay();
    let (mut owner, access) = enter_world(&relay, "castle", None);
    let key = access.new_key.unwrap();
    owner.client.lock(true);
    owner.play_until(Input::default(), |notice| {
        matches!(notice, Notice::Access(it) if it.is_locked).then_some(())
    });
    relay.interrupt();
    assert!(!String::from_utf8_lossy(&fs::read(data.path("warpback.sqlite")).unwrap()).contains(&key));

    let relay = data.relay();
    let copied = format!(" {}\r\n", key.to_uppercase());
    for (key, is_owner) in
        [(None, false), (Some("guess"), false), (Some(&*key), true), (Some(&*copied), true)]
    {
        let (visitor, access) = enter_world(&relay, "castle", key);
        assert_eq!(access, Access { is_owner, is_locked: true, is_unsaved: false, new_key: None });
        assert_eq!(visitor.client.state().unwrap().confirmed.game.personal.may_edit, is_owner);
    }
}

#[test]
fn a_world_is_listed_exported_imported_and_deleted_while_relays_run() {
    let (here, there) = (DataFolder::new(), DataFolder::new());
    let (relay, file) = (here.relay(), here.path("お城.world"));
    let (mut visitor, access) = enter_world(&relay, "お城", None);
    let cell = visitor.build();
    eventually(true, || here.worlds(&["list"])["worlds"][0]["changed"].is_string());
    here.worlds(&["export", "お城", &file]);
    here.assert_worlds_fails(&["export", "お城", &file], "exists");
    here.assert_worlds_fails(&["import", &file], "already");
    here.assert_worlds_fails(&["delete", "nowhere"], "no voxel world called");
    there.assert_worlds_fails(&["list"], "no relay's data");

    assert!(there.worlds(&["import", &file])["key"].is_null());
    let rekeyed = there.worlds(&["import", &file, "--name", "copy", "--new-key"]);
    assert_eq!(there.names(), ["copy", "お城"]);
    let (other, old_key) = (there.relay(), access.new_key.as_deref());
    for (name, key, is_owner) in
        [("お城", old_key, true), ("copy", old_key, false), ("copy", rekeyed["key"].as_str(), true)]
    {
        let (visitor, access) = enter_world(&other, name, key);
        assert_eq!((visitor.block(cell), access.is_owner), (Block::Lantern, is_owner));
    }

    here.worlds(&["delete", "お城"]);
    await_close(&mut visitor.socket);
    assert!(here.names().is_empty());
    assert_ne!(enter_world(&relay, "お城", None).0.block(cell), Block::Lantern);
}

#[test]
fn a_damaged_or_foreign_world_file_is_refused_with_the_cause() {
    let data = DataFolder::new();
    enter_world(&data.relay(), "castle", None);
    let file = data.path("castle.world");
    data.worlds(&["export", "castle", &file]);
    let good = fs::read(&file).unwrap();
    for (contents, cause) in [
        (vec![], "not an exported world"),
        (b"my notes\n".to_vec(), "not an exported world"),
        (good[..9].to_vec(), "damaged or cut short"),
        (good[..good.len() - 1].to_vec(), "damaged or cut short"),
        ([&good[..12], &[!good[12]], &good[13..]].concat(), "damaged or cut short"),
        ([&good[..8], &[2], &good[9..]].concat(), "newer release"),
    ] {
        fs::write(&file, contents).unwrap();
        data.assert_worlds_fails(&["import", &file, "--name", "copy"], cause);
    }
    assert_eq!(data.names(), ["castle"]);
}

#[test]
fn a_file_of_format_one_still_imports() {
    let data = DataFolder::new();
    data.worlds(&["import", FORMAT_ONE]);
    let (visitor, access) = enter_world(&data.relay(), "castle", Some("opensesame"));
    assert_eq!((visitor.block(IVec3::ZERO), access.is_owner, access.is_locked), (Block::Lantern, true, true));
}

#[test]
fn at_the_limit_an_unedited_world_is_evicted_and_then_new_ones_are_refused() {
    let data = DataFolder::new();
    let mut relay = data.relay();
    enter_world(&relay, "untouched", None);
    relay.interrupt();
    let others = "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 99)
        INSERT INTO worlds (game, name, owner, locked, changed_at) SELECT 'voxel', i, randomblob(32), 0, 1 FROM n;
        DELETE FROM rooms";
    data.sql().execute_batch(others).unwrap();

    let relay = data.relay();
    let _inside = enter_world(&relay, "hundredth", None);
    assert_eq!(await_close(&mut request_world(&relay, "one more", None).socket).0, 4009);
    let names = data.names();
    assert!(names.len() == 100 && !names.contains(&"untouched".into()));
    relay.visit::<Voxel>(JoinRequest::default()).await_welcome();
}

#[test]
fn a_world_that_cannot_be_read_is_refused_and_left_as_it_is() {
    let data = DataFolder::new();
    let relay = data.relay();
    enter_world(&relay, "castle", None);
    drop(relay);
    data.sql().execute_batch("UPDATE world_parts SET bytes = x'020107'; DELETE FROM rooms").unwrap();
    let mut relay = data.relay();
    assert_eq!(await_close(&mut request_world(&relay, "castle", None).socket).0, 4010);
    relay.interrupt();
    assert_eq!(
        data.sql().query_row("SELECT bytes FROM world_parts", [], |row| row.get(0)),
        Ok(vec![2_u8, 1, 7])
    );
}

#[test]
fn a_file_from_before_worlds_keeps_its_rankings_and_gains_worlds() {
    let data = DataFolder::new();
    data.relay().interrupt();
    let older = "DROP TABLE worlds; DROP TABLE world_parts; DROP TABLE folder; DROP TABLE other_folders;
                 DROP TABLE other_worlds; DROP TABLE removals; DROP TABLE deliveries; DROP TABLE rooms;
                 DROP TABLE room_segments; DROP TABLE world_versions; DROP TABLE world_undo;
                 DROP TABLE moderation; DROP TABLE rankings;
        CREATE TABLE rankings (game, scoring, level, name, score, tally, at); PRAGMA user_version = 1;
        INSERT INTO rankings VALUES ('sumo', 1, '', 'Ann', 12.5, 2, 1)";
    data.sql().execute_batch(older).unwrap();
    let relay = data.relay();
    assert_eq!(relay.json("/api/rankings/sumo")["entries"][0]["name"], "Ann");
    enter_world(&relay, "castle", None);
    assert_eq!(data.names(), ["castle"]);
}

#[test]
fn the_loop_rate_reaches_the_client_and_the_metrics() {
    let relay = Relay::start();
    let (mut visitor, _) = enter_world(&relay, "castle", None);
    while visitor.client.loop_hz() == 0 {
        visitor.step(&mut |_| Input::default());
    }
    eventually(true, || relay.metric("tick_hz{game=\"voxel\"}") > 0.0);
}

#[test]
fn a_stored_public_world_can_be_visited_by_name_and_no_other_can_be_made_so() {
    let data = DataFolder::new();
    data.worlds(&["import", FORMAT_ONE, "--name", "public-7"]);
    let relay = data.relay();
    assert_eq!(request_world(&relay, "public-8", None).await_welcome().0, "public-1");
    assert_eq!(enter_world(&relay, "public-7", None).0.block(IVec3::ZERO), Block::Lantern);
}

#[test]
fn a_creator_whose_connection_ended_before_the_key_came_is_sent_it_again() {
    let data = DataFolder::new();
    let relay = data.relay();
    let access_of = |secret: &str| {
        let request = JoinRequest {
            room: Some("castle".into()),
            secret: Some(secret.into()),
            ..JoinRequest::default()
        };
        relay.visit::<Voxel>(request).play_until(Input::default(), |notice| match notice {
            Notice::Access(access) if access.new_key.is_some() || !access.is_owner => Some(access),
            _ => None,
        })
    };
    let [first, guest, again] = ["ann", "bo", "ann"].map(access_of);
    assert!(first.is_owner && first == again);
    assert_eq!((guest.is_owner, guest.new_key), (false, None));
}
