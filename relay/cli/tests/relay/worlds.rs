//! Worlds that last, their owners, and `warpback worlds`.

use super::{
    commands::{assert_one_line, json_of},
    *,
};
use std::fs;
use warpback_core::{
    driver::Access,
    math::{IVec3, Vec3},
};
use warpback_games::voxel::{Block, Deed, Input, Look, Voxel};

const FORMAT_ONE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/format-1.world");

pub struct Data(tempfile::TempDir);

impl Data {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    pub fn relay(&self) -> Relay {
        Relay::start_with(&["--data", &self.path("")])
    }

    pub fn sql(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.path("warpback.sqlite")).unwrap()
    }

    pub fn worlds(&self, arguments: &[&str]) -> Value {
        json_of(&[&["worlds", "--data", &self.path("")], arguments].concat())
    }

    #[track_caller]
    fn refuses(&self, arguments: &[&str], cause: &str) {
        assert_one_line(&[&["worlds", "--data", &self.path("")], arguments].concat(), cause);
    }

    fn names(&self) -> Vec<String> {
        let list = self.worlds(&["list"]);
        list["worlds"]
            .as_array()
            .unwrap()
            .iter()
            .map(|world| world["name"].as_str().unwrap().into())
            .collect()
    }
}

pub fn ask(relay: &Relay, world: &str, key: Option<&str>) -> Visitor<Voxel> {
    relay.visit(JoinRequest { room: Some(world.into()), key: key.map(Into::into), ..JoinRequest::default() })
}

/// Returns the last word on what the visitor may do, once they stand in the world.
pub fn enter(relay: &Relay, world: &str, key: Option<&str>) -> (Visitor<Voxel>, Access) {
    let (mut visitor, mut access) = (ask(relay, world, key), None);
    while access.is_none() || visitor.client.state().and_then(|it| it.predicted.game.own_body()).is_none() {
        for notice in visitor.turn(&mut |_| Input::default()) {
            if let Notice::Access(told) = notice {
                access = Some(told);
            }
        }
    }
    (visitor, access.unwrap())
}

impl Visitor<Voxel> {
    pub fn block(&self, cell: IVec3) -> Block {
        self.client.state().unwrap().confirmed.game.land.block(cell)
    }

    /// Puts a lantern on the ground, and returns its cell once the relay has told of it.
    pub fn build(&mut self) -> IVec3 {
        let (look, mut built) = (Look::towards(Vec3::new(1.0, -0.6, 0.0)), None);
        loop {
            self.turn(&mut |game| {
                let deed = game.edit(look, Block::Lantern).filter(|_| built.is_none());
                if let Some(Deed::Edit(cell, _)) = deed {
                    built = Some(cell);
                }
                Input { look, deed, ..Input::default() }
            });
            if let Some(cell) = built.filter(|cell| self.block(*cell) == Block::Lantern) {
                return cell;
            }
        }
    }
}

#[test]
fn an_edit_that_is_a_second_old_survives_a_kill_and_a_new_one_survives_a_stop() {
    let data = Data::new();
    let relay = data.relay();
    let (mut visitor, _) = enter(&relay, "castle", None);
    let (first, accepted) = (visitor.build(), Instant::now());
    while accepted.elapsed() < Duration::from_secs(1) {
        visitor.turn(&mut |_| Input::default());
    }
    drop(relay);

    let mut relay = data.relay();
    let (mut visitor, _) = enter(&relay, "castle", None);
    assert_eq!(visitor.block(first), Block::Lantern);
    let second = visitor.build();
    assert!(relay.interrupt().success());
    let (visitor, _) = enter(&data.relay(), "castle", None);
    assert_eq!([visitor.block(first), visitor.block(second)], [Block::Lantern; 2]);
}

#[test]
fn the_maker_gets_a_key_that_is_not_stored_and_a_lock_lasts() {
    let data = Data::new();
    let mut relay = data.relay();
    let (mut maker, access) = enter(&relay, "castle", None);
    let key = access.new_key.unwrap();
    maker.client.lock(true);
    maker
        .until(Input::default(), |notice| matches!(notice, Notice::Access(it) if it.is_locked).then_some(()));
    relay.interrupt();
    assert!(!String::from_utf8_lossy(&fs::read(data.path("warpback.sqlite")).unwrap()).contains(&key));

    let relay = data.relay();
    let copied = format!(" {}\r\n", key.to_uppercase());
    for (key, is_owner) in
        [(None, false), (Some("guess"), false), (Some(&*key), true), (Some(&*copied), true)]
    {
        let (visitor, access) = enter(&relay, "castle", key);
        assert_eq!(access, Access { is_owner, is_locked: true, is_unsaved: false, new_key: None });
        assert_eq!(visitor.client.state().unwrap().confirmed.game.personal.may_edit, is_owner);
    }
}

#[test]
fn a_world_is_listed_exported_imported_and_deleted_while_relays_run() {
    let (here, there) = (Data::new(), Data::new());
    let (relay, file) = (here.relay(), here.path("お城.world"));
    let (mut visitor, access) = enter(&relay, "お城", None);
    let cell = visitor.build();
    eventually(true, || here.worlds(&["list"])["worlds"][0]["changed"].is_string());
    here.worlds(&["export", "お城", &file]);
    here.refuses(&["export", "お城", &file], "exists");
    here.refuses(&["import", &file], "already");
    here.refuses(&["delete", "nowhere"], "no voxel world called");
    there.refuses(&["list"], "no relay's data");

    assert!(there.worlds(&["import", &file])["key"].is_null());
    let rekeyed = there.worlds(&["import", &file, "--name", "copy", "--new-key"]);
    assert_eq!(there.names(), ["copy", "お城"]);
    let (other, old_key) = (there.relay(), access.new_key.as_deref());
    for (name, key, is_owner) in
        [("お城", old_key, true), ("copy", old_key, false), ("copy", rekeyed["key"].as_str(), true)]
    {
        let (visitor, access) = enter(&other, name, key);
        assert_eq!((visitor.block(cell), access.is_owner), (Block::Lantern, is_owner));
    }

    here.worlds(&["delete", "お城"]);
    closed(&mut visitor.socket);
    assert!(here.names().is_empty());
    assert_ne!(enter(&relay, "お城", None).0.block(cell), Block::Lantern);
}

#[test]
fn a_file_that_is_no_whole_world_is_refused_with_the_cause() {
    let data = Data::new();
    enter(&data.relay(), "castle", None);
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
        data.refuses(&["import", &file, "--name", "copy"], cause);
    }
    assert_eq!(data.names(), ["castle"]);
}

#[test]
fn a_file_of_format_one_still_imports() {
    let data = Data::new();
    data.worlds(&["import", FORMAT_ONE]);
    let (visitor, access) = enter(&data.relay(), "castle", Some("opensesame"));
    assert_eq!((visitor.block(IVec3::ZERO), access.is_owner, access.is_locked), (Block::Lantern, true, true));
}

#[test]
fn at_the_limit_an_untouched_world_gives_way_and_then_new_ones_are_refused() {
    let data = Data::new();
    let mut relay = data.relay();
    enter(&relay, "untouched", None);
    relay.interrupt();
    let others = "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 99)
        INSERT INTO worlds (game, name, owner, locked, changed_at) SELECT 'voxel', i, randomblob(32), 0, 1 FROM n";
    data.sql().execute_batch(others).unwrap();

    let relay = data.relay();
    let _inside = enter(&relay, "hundredth", None);
    assert_eq!(closed(&mut ask(&relay, "one more", None).socket).0, 4009);
    let names = data.names();
    assert!(names.len() == 100 && !names.contains(&"untouched".into()));
    relay.visit::<Voxel>(JoinRequest::default()).welcome();
}

#[test]
fn a_world_that_cannot_be_read_is_refused_and_left_as_it_is() {
    let data = Data::new();
    let relay = data.relay();
    enter(&relay, "castle", None);
    drop(relay);
    data.sql().execute_batch("UPDATE world_parts SET bytes = x'020107'").unwrap();
    let mut relay = data.relay();
    assert_eq!(closed(&mut ask(&relay, "castle", None).socket).0, 4010);
    relay.interrupt();
    assert_eq!(
        data.sql().query_row("SELECT bytes FROM world_parts", [], |row| row.get(0)),
        Ok(vec![2_u8, 1, 7])
    );
}

#[test]
fn a_file_from_before_worlds_keeps_its_rankings_and_gains_worlds() {
    let data = Data::new();
    data.relay().interrupt();
    let older = "DROP TABLE worlds; DROP TABLE world_parts; DROP TABLE folder; DROP TABLE other_folders;
                 DROP TABLE other_worlds; DROP TABLE removals; PRAGMA user_version = 1;
        INSERT INTO rankings VALUES ('sumo', 1, '', 'Ann', 12.5, 2, 1)";
    data.sql().execute_batch(older).unwrap();
    let relay = data.relay();
    assert_eq!(relay.json("/api/rankings/sumo")["entries"][0]["name"], "Ann");
    enter(&relay, "castle", None);
    assert_eq!(data.names(), ["castle"]);
}

#[test]
fn the_page_and_the_metrics_are_told_the_loop_rate() {
    let relay = Relay::start();
    let (mut visitor, _) = enter(&relay, "castle", None);
    while visitor.client.loop_hz() == 0 {
        visitor.turn(&mut |_| Input::default());
    }
    eventually(true, || relay.metric("tick_hz{game=\"voxel\"}") > 0.0);
}

#[test]
fn a_stored_public_world_can_be_visited_by_name_and_no_other_can_be_made_so() {
    let data = Data::new();
    data.worlds(&["import", FORMAT_ONE, "--name", "public-7"]);
    let relay = data.relay();
    assert_eq!(ask(&relay, "public-8", None).welcome().0, "public-1");
    assert_eq!(enter(&relay, "public-7", None).0.block(IVec3::ZERO), Block::Lantern);
}
