//! Putting a world back, replacing it and deleting it, while people are in it.

use crate::worlds::{DataFolder, VoxelVisitor, enter_world};
use serde_json::{Value, json};
use warpback_core::driver::{JoinRequest, NewMatch, Notice};
use warpback_games::voxel::{Block, Input, Voxel};
use warpback_harness::{Relay, Visitor, await_close, eventually};

/// Does what a page does when its world has been replaced, and waits until it is playing again.
fn come_back(relay: &Relay, visitor: &mut Visitor<Voxel>) {
    assert_eq!(await_close(&mut visitor.socket), (1001, "the room is starting again".into()));
    visitor.reconnect(relay.socket());
    visitor
        .play_until(Input::default(), |it| matches!(it, Notice::NewMatch(NewMatch::Restored)).then_some(()));
    let tick = |visitor: &Visitor<Voxel>| visitor.client.state().unwrap().confirmed.tick;
    let first = tick(visitor);
    while tick(visitor) < first + 30 {
        visitor.step(&mut |_| Input::default());
    }
}

fn versions(relay: &Relay) -> Vec<Value> {
    relay.admin("GET versions?game=voxel&room=castle", Value::Null)["versions"].as_array().unwrap().clone()
}

#[test]
fn an_owner_undoes_what_a_guest_has_done_and_the_host_undoes_that_after_a_kill() {
    let data = DataFolder::new();
    let relay = data.relay_with_admin();
    let (mut owner, _) = enter_world(&relay, "castle", None);
    let kept = owner.build();
    eventually(1, || versions(&relay).len());
    let (mut guest, _) = enter_world(&relay, "castle", None);
    let undone = guest.build();
    eventually(2, || versions(&relay).len());
    let listed = owner.ask(json!({ "type": "versions" }))["versions"][0].clone();
    assert_eq!([&listed["cause"], &listed["name"]], ["joined", "Player 2"]);

    let watch = JoinRequest {
        room: Some("castle".into()),
        name: "Passer-by".into(),
        spectate: true,
        ..JoinRequest::default()
    };
    relay.visit::<Voxel>(watch).await_welcome();
    let restore = json!({ "id": 1, "type": "restore", "at": listed["at"] });
    assert_eq!(guest.ask(restore.clone())["error"], "forbidden");
    owner.client.ask_service(restore.to_string());
    owner.flush();
    for (visitor, seat) in [(&mut guest, 1), (&mut owner, 0)] {
        come_back(&relay, visitor);
        assert_eq!(visitor.client.seat().unwrap().0, seat);
    }
    let room = relay.admin("GET room?game=voxel&room=castle", Value::Null);
    assert_eq!(room["left"][0]["name"], "Passer-by", "those who had left can still be found");
    drop(relay);

    let relay = data.relay_with_admin();
    let blocks = || {
        let (visitor, _) = enter_world(&relay, "castle", None);
        [kept, undone].map(|cell| visitor.block(cell))
    };
    assert_eq!(blocks(), [Block::Lantern, Block::Air]);
    let last = versions(&relay).remove(0);
    assert_eq!(last["cause"], "restored");
    let restore = |at: Value| {
        relay.try_admin("POST restores", json!({ "game": "voxel", "room": "castle", "at": at })).0
    };
    assert_eq!([restore(json!(9e9)), restore(last["at"].clone())], [409, 200]);
    eventually(true, || relay.log().matches("room opened").count() == 2);
    assert_eq!(blocks(), [Block::Lantern; 2]);
}

#[test]
fn an_import_replaces_a_world_under_its_players_and_keeps_the_old_one_in_its_history() {
    let data = DataFolder::new();
    let (relay, file) = (data.relay_with_admin(), data.path("castle.world"));
    let (mut owner, access) = enter_world(&relay, "castle", None);
    data.worlds(&["export", "castle", &file]);
    let cell = owner.build();
    eventually(1, || versions(&relay).len());
    data.assert_worlds_fails(&["import", &file], "add --replace");
    data.assert_worlds_fails(
        &["import", &data.path("warpback.sqlite"), "--replace"],
        "not an exported world",
    );

    data.worlds(&["import", &file, "--replace"]);
    come_back(&relay, &mut owner);
    assert_eq!((owner.block(cell), versions(&relay).len()), (Block::Air, 2));
    assert!(enter_world(&relay, "castle", access.new_key.as_deref()).1.is_owner);
}

#[test]
fn a_world_that_is_deleted_under_a_guest_is_not_made_again_and_can_be_imported() {
    let data = DataFolder::new();
    let (relay, file) = (data.relay(), data.path("castle.world"));
    let (mut nameless, _) = enter_world(&relay, "castle", None);
    let request =
        JoinRequest { room: Some("castle".into()), secret: Some("guest".into()), ..JoinRequest::default() };
    relay.visit::<Voxel>(request.clone()).await_welcome();
    nameless.build();
    data.worlds(&["export", "castle", &file]);
    data.worlds(&["delete", "castle"]);
    assert_eq!(await_close(&mut nameless.socket).0, 1001);
    nameless.reconnect(relay.socket());
    for mut visitor in [nameless, relay.visit(request.clone())] {
        assert_eq!(visitor.refusal(), Some((4023, "the host has deleted this world".into())));
    }
    let history = data.sql().query_row("SELECT count(*) FROM world_undo", [], |row| row.get(0));
    assert_eq!((data.names(), history), (vec![], Ok(0)));

    data.worlds(&["import", &file]);
    assert_eq!(relay.visit::<Voxel>(request).refusal(), None);
}
