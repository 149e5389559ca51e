//! A world stays with its data.

use super::{super::worlds::enter, *};
use warpback_games::voxel::{Block, Voxel};

fn stored(data: &Data) -> usize {
    data.worlds(&["list"])["worlds"].as_array().unwrap().len()
}

#[test]
fn a_world_is_away_while_its_relay_is_down_even_if_redis_and_the_others_start_afresh() {
    let mut trio = Trio::start();
    let builder = trio.room_on::<Voxel>(2, named("castle"));
    let cell = enter(&trio.relays[2], "castle", None).0.build();
    let is_saved = || trio.data[2].worlds(&["list"])["worlds"][0]["changed"].is_string();
    eventually(true, is_saved);

    trio.kill(2);
    let assert_away = |trio: &Trio| {
        for relay in &trio.relays[..2] {
            let (code, reason) = Page::<Voxel>::open(relay, named("Castle")).await_ending();
            assert_eq!(
                (code, reason.as_str()),
                (4018, "this world is away: the relay that keeps it is down")
            );
        }
    };
    assert_away(&trio);
    trio.kill(0);
    trio.kill(1);
    trio.redis.start_again();
    // A new relay, with a new folder, has only the other's word for it.
    std::fs::remove_file(trio.data[1].path("warpback.sqlite")).unwrap();
    trio.start_again(1);
    let early = Page::<Voxel>::open(&trio.relays[1], named("castle"));
    trio.start_again(0);
    assert_eq!(early.await_ending().0, 4018);
    assert_away(&trio);
    assert!(trio.data[..2].iter().all(|data| !data.worlds(&["list"]).to_string().contains("castle")));

    trio.start_again(2);
    builder.await_welcome(2);
    assert_eq!(
        (trio.host_of(&builder), enter(&trio.relays[2], "castle", None).0.block(cell)),
        (2, Block::Lantern)
    );
}

#[test]
fn those_in_a_public_world_that_is_away_are_given_another() {
    let mut trio = Trio::start();
    let page = trio.enter::<Voxel>(0, JoinRequest::default());
    let home = trio.host_of(&page);
    trio.kill(home);
    page.await_welcome(2);
    assert_eq!(
        Vec::from_iter(page.seen().welcomes.iter().map(|(_, room)| room.clone())),
        ["public-1", "public-2"]
    );
    trio.start_again(home);
    trio.await_all();
    let invited = trio.enter::<Voxel>((home + 1) % 3, named("public-1"));
    assert_eq!(invited.last_welcome(), (trio.relays[home].address.clone(), "public-1".into()));
}

#[test]
fn export_and_import_move_a_world_and_its_players() {
    let trio = Trio::start();
    let page = trio.room_on::<Voxel>(0, named("castle"));
    let cell = enter(&trio.relays[0], "castle", None).0.build();
    eventually(true, || trio.data[0].worlds(&["list"])["worlds"][0]["changed"].is_string());
    let file = trio.data[0].path("castle.world");
    trio.data[0].worlds(&["export", "castle", &file]);
    trio.data[1].worlds(&["import", &file]);

    eventually(1, || trio.host_of(&page));
    assert_eq!(enter(&trio.relays[1], "castle", None).0.block(cell), Block::Lantern);
    assert_eq!([0, 2].map(|through| trio.host_of(&trio.enter::<Voxel>(through, named("castle")))), [1, 1]);
    eventually(true, || trio.relays[0].log().contains("the copy here is kept unused"));
    assert_eq!((trio.data.each_ref().map(stored), trio.open_rooms("voxel")), ([1, 1, 0], [0.0, 1.0, 0.0]));
    trio.data[0].worlds(&["delete", "castle"]);
    assert_eq!(trio.host_of(&trio.enter::<Voxel>(0, named("castle"))), 1);
}

#[test]
fn without_redis_stored_worlds_open_and_no_named_one_is_made() {
    let mut trio = Trio::start();
    let _builder = trio.room_on::<Voxel>(0, named("castle"));
    eventually(Ok(1), || {
        trio.data[1].sql().query_row("SELECT count(*) FROM other_worlds", [], |row| row.get(0))
    });
    trio.redis.stop();
    assert_eq!([0, 1].map(|through| trio.host_of(&trio.enter::<Voxel>(through, named("castle")))), [0, 0]);
    let (code, reason) = Page::<Voxel>::open(&trio.relays[1], named("tower")).await_ending();
    assert!(code == 4018 && reason.contains("Redis is away"), "{reason}");
    assert_eq!(trio.host_of(&trio.enter::<Voxel>(2, JoinRequest::default())), 2);
    assert_eq!(trio.data.each_ref().map(stored), [1, 0, 1]);
}

#[test]
fn a_world_that_is_deleted_just_before_its_import_is_heard_of_is_not_made_again() {
    let trio = Trio::start();
    let page = trio.room_on::<Voxel>(0, named("castle"));
    let file = trio.data[0].path("castle.world");
    trio.data[0].worlds(&["export", "castle", &file]);
    trio.data[0].worlds(&["delete", "castle"]);
    eventually(0.0, || trio.open_rooms("voxel")[0]);
    trio.data[1].worlds(&["import", &file]);
    page.await_welcome(2);
    assert_eq!((trio.host_of(&page), page.seen().welcomes.len()), (1, 2));
    assert_eq!(trio.data.each_ref().map(stored), [0, 1, 0]);
}

#[test]
fn new_worlds_keep_away_from_a_relay_that_has_all_it_may() {
    let trio = Trio::start();
    let fill = "WITH RECURSIVE n(i) AS (VALUES (1) UNION SELECT i + 1 FROM n WHERE i < 100)
                INSERT INTO worlds (game, name, owner, locked, changed_at) SELECT 'voxel', i, zeroblob(32), 0, 1 FROM n";
    trio.data[0].sql().execute(fill, []).unwrap();
    eventually(Ok(100), || {
        trio.data[1].sql().query_row("SELECT count(*) FROM other_worlds", [], |row| row.get(0))
    });
    assert_ne!(trio.host_of(&trio.enter::<Voxel>(0, named("castle"))), 0);
}

#[test]
fn a_database_of_format_three_keeps_what_it_knew_of_other_relays_and_ignores_it_when_alone() {
    let (redis, data) = (RedisServer::start(&[]), super::super::fixtures::data_from("format-3.sqlite"));
    let relay =
        Relay::start_from(warpback(&["--data", &data.path("")]).args(member(&redis.url(), free_port())));
    assert_eq!(Page::<Voxel>::open(&relay, named("tower")).await_ending().0, 4018);
    assert!(redis.ask(&["HVALS", "warpback:1:records"]).contains(r#""removals":{"Rude":1790000000}"#));
    drop(relay);
    let alone = data.relay();
    Page::<Voxel>::open(&alone, named("tower")).await_welcome(1);
}
