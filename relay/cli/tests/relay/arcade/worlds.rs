//! A persistent world opens only on the relay whose data folder holds it.

use super::{
    cluster::{Cluster, cluster_flags},
    page::{TestPage, named},
};
use crate::{
    fixtures::data_from,
    worlds::{DataFolder, VoxelVisitor, enter_world},
};
use warpback_core::driver::JoinRequest;
use warpback_games::voxel::{Block, Voxel};
use warpback_harness::{
    Relay, eventually,
    redis::{RedisServer, free_port},
    warpback,
};

fn stored_worlds(data: &DataFolder) -> usize {
    data.worlds(&["list"])["worlds"].as_array().unwrap().len()
}

#[test]
fn a_world_is_away_while_its_relay_is_down_even_if_redis_and_the_others_start_afresh() {
    let mut cluster = Cluster::start();
    let builder = cluster.open_room_on::<Voxel>(2, named("castle"));
    let cell = enter_world(&cluster.relays[2], "castle", None).0.build();
    let is_saved = || cluster.data[2].worlds(&["list"])["worlds"][0]["changed"].is_string();
    eventually(true, is_saved);

    cluster.kill(2);
    let assert_away = |cluster: &Cluster| {
        for relay in &cluster.relays[..2] {
            let (code, reason) = TestPage::<Voxel>::open(relay, named("Castle")).await_final_close();
            assert_eq!(
                (code, reason.as_str()),
                (4018, "this world is away: the relay that keeps it is down")
            );
        }
    };
    assert_away(&cluster);
    cluster.kill(0);
    cluster.kill(1);
    cluster.redis.start_again();
    // Relay 1 starts with an empty folder, so it can learn of the world only from what relay 0 has stored.
    std::fs::remove_file(cluster.data[1].path("warpback.sqlite")).unwrap();
    cluster.restart(1);
    let early = TestPage::<Voxel>::open(&cluster.relays[1], named("castle"));
    cluster.restart(0);
    assert_eq!(early.await_final_close().0, 4018);
    assert_away(&cluster);
    assert!(cluster.data[..2].iter().all(|data| !data.worlds(&["list"]).to_string().contains("castle")));

    cluster.restart(2);
    builder.await_welcome(2);
    assert_eq!(
        (cluster.relay_of(&builder), enter_world(&cluster.relays[2], "castle", None).0.block(cell)),
        (2, Block::Lantern)
    );
}

#[test]
fn those_in_a_public_world_that_is_away_are_given_another() {
    let mut cluster = Cluster::start();
    let page = cluster.enter::<Voxel>(0, JoinRequest::default());
    let home = cluster.relay_of(&page);
    cluster.kill(home);
    page.await_welcome(2);
    assert_eq!(
        Vec::from_iter(page.lock().welcomes.iter().map(|(_, room)| room.clone())),
        ["public-1", "public-2"]
    );
    cluster.restart(home);
    cluster.await_all();
    let invited = cluster.enter::<Voxel>((home + 1) % 3, named("public-1"));
    assert_eq!(invited.last_welcome(), (cluster.relays[home].address.clone(), "public-1".into()));
}

#[test]
fn export_and_import_move_a_world_and_its_players() {
    let cluster = Cluster::start();
    let page = cluster.open_room_on::<Voxel>(0, named("castle"));
    let cell = enter_world(&cluster.relays[0], "castle", None).0.build();
    eventually(true, || cluster.data[0].worlds(&["list"])["worlds"][0]["changed"].is_string());
    let file = cluster.data[0].path("castle.world");
    cluster.data[0].worlds(&["export", "castle", &file]);
    cluster.data[1].worlds(&["import", &file]);

    eventually(1, || cluster.relay_of(&page));
    assert_eq!(enter_world(&cluster.relays[1], "castle", None).0.block(cell), Block::Lantern);
    assert_eq!(
        [0, 2].map(|through| cluster.relay_of(&cluster.enter::<Voxel>(through, named("castle")))),
        [1, 1]
    );
    eventually(true, || cluster.relays[0].log().contains("the copy here is kept unused"));
    assert_eq!(
        (cluster.data.each_ref().map(stored_worlds), cluster.open_rooms("voxel")),
        ([1, 1, 0], [0.0, 1.0, 0.0])
    );
    cluster.data[0].worlds(&["delete", "castle"]);
    assert_eq!(cluster.relay_of(&cluster.enter::<Voxel>(0, named("castle"))), 1);
}

#[test]
fn without_redis_stored_worlds_open_and_no_named_one_is_made() {
    let mut cluster = Cluster::start();
    let _builder = cluster.open_room_on::<Voxel>(0, named("castle"));
    eventually(Ok(1), || {
        cluster.data[1].sql().query_row("SELECT count(*) FROM other_worlds", [], |row| row.get(0))
    });
    cluster.redis.stop();
    assert_eq!(
        [0, 1].map(|through| cluster.relay_of(&cluster.enter::<Voxel>(through, named("castle")))),
        [0, 0]
    );
    let (code, reason) = TestPage::<Voxel>::open(&cluster.relays[1], named("tower")).await_final_close();
    assert!(code == 4018 && reason.contains("Redis is away"), "{reason}");
    assert_eq!(cluster.relay_of(&cluster.enter::<Voxel>(2, JoinRequest::default())), 2);
    assert_eq!(cluster.data.each_ref().map(stored_worlds), [1, 0, 1]);
}

#[test]
fn a_world_that_is_deleted_just_before_its_import_elsewhere_is_not_created_again() {
    let cluster = Cluster::start();
    let page = cluster.open_room_on::<Voxel>(0, named("castle"));
    let file = cluster.data[0].path("castle.world");
    cluster.data[0].worlds(&["export", "castle", &file]);
    cluster.data[0].worlds(&["delete", "castle"]);
    eventually(0.0, || cluster.open_rooms("voxel")[0]);
    cluster.data[1].worlds(&["import", &file]);
    page.await_welcome(2);
    assert_eq!((cluster.relay_of(&page), page.lock().welcomes.len()), (1, 2));
    assert_eq!(cluster.data.each_ref().map(stored_worlds), [0, 1, 0]);
}

#[test]
fn new_worlds_avoid_a_relay_at_its_limit_of_worlds() {
    let cluster = Cluster::start();
    let fill = "WITH RECURSIVE n(i) AS (VALUES (1) UNION SELECT i + 1 FROM n WHERE i < 100)
                INSERT INTO worlds (game, name, owner, locked, changed_at) SELECT 'voxel', i, zeroblob(32), 0, 1 FROM n";
    cluster.data[0].sql().execute(fill, []).unwrap();
    eventually(Ok(100), || {
        cluster.data[1].sql().query_row("SELECT count(*) FROM other_worlds", [], |row| row.get(0))
    });
    assert_ne!(cluster.relay_of(&cluster.enter::<Voxel>(0, named("castle"))), 0);
}

#[test]
fn a_database_of_format_three_keeps_what_it_knew_of_other_relays_and_ignores_it_when_alone() {
    let (redis, data) = (RedisServer::start(&[]), data_from("format-3.sqlite"));
    let relay = Relay::start_from(
        warpback(&["--data", &data.path("")]).args(cluster_flags(&redis.url(), free_port())),
    );
    assert_eq!(TestPage::<Voxel>::open(&relay, named("tower")).await_final_close().0, 4018);
    assert!(redis.ask(&["HVALS", "warpback:1:records"]).contains(r#""removals":{"Rude":1790000000}"#));
    drop(relay);
    let alone = data.relay();
    TestPage::<Voxel>::open(&alone, named("tower")).await_welcome(1);
}
