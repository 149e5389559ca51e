//! The parameters of `/api/rooms`, and its caching.

use crate::admin::{column, guest, seat};
use serde_json::{Value, json};
use std::io::Read;
use warpback_core::driver::JoinRequest;
use warpback_games::bomber::Bomber;
use warpback_harness::{Relay, eventually, header, status};

fn names(relay: &Relay, query: &str) -> Vec<Value> {
    column(&relay.json(&format!("/api/rooms?{query}"))["rooms"], "room")
}

#[test]
fn the_list_is_filtered_sorted_and_paged_and_one_address_cannot_fill_it() {
    let relay = Relay::start();
    let _rude = ["a", "b", "c", "d"].map(|room| seat(&relay, 1, guest("Rude", room)));
    let _regulars = ["Ann", "Bo"].map(|name| seat(&relay, 2, guest(name, "z")));
    let mut duel = relay.visit::<Bomber>(JoinRequest::default());
    duel.await_welcome();
    let all = ["a", "b", "c", "d", "z", "public-1"];
    eventually(all.map(Value::from).to_vec(), || {
        names(&relay, "inviting=false").into_iter().chain(names(&relay, "inviting=true")).collect()
    });

    let plain = relay.json("/api/rooms?unknown=1");
    assert_eq!(
        (plain.as_object().unwrap().len(), column(&plain["rooms"], "room")),
        (1, all.map(Value::from).to_vec())
    );
    assert_eq!(names(&relay, "sort=players&per_address=2&kind=named"), ["z", "a", "b"]);
    assert_eq!(names(&relay, "game=sumo&offset=3&limit=9"), ["d", "z"]);
    assert_eq!(names(&relay, "room=%EF%BC%BA"), ["z"]);
    let page = relay.json("/api/rooms?kind=public&limit=0");
    assert_eq!(
        (&page["total"], &page["games"]["sumo"]),
        (&json!(1), &json!({ "rooms": 5, "players": 6, "spectators": 0 }))
    );
    assert_eq!(status(&relay.get("/api/rooms?sort=colour").0), 400);
}

#[test]
fn the_list_is_compressed_and_is_not_sent_again_until_it_changes() {
    let relay = Relay::start();
    let _players: Vec<_> = (0..9).map(|room| seat(&relay, 1, guest("Ann", &room.to_string()))).collect();
    eventually(9, || names(&relay, "").len());
    let (head, packed) = relay.get_with("/api/rooms", "accept-encoding: gzip");
    let mut unpacked = String::new();
    flate2::read::GzDecoder::new(&packed[..]).read_to_string(&mut unpacked).unwrap();
    assert_eq!(unpacked, relay.get("/api/rooms").1);

    let revalidate =
        || status(&relay.get_with("/api/rooms", &format!("if-none-match: {}", header(&head, "etag"))).0);
    assert_eq!(revalidate(), 304);
    let _another = seat(&relay, 1, guest("Bo", "0"));
    eventually(200, revalidate);
}

#[test]
fn the_host_can_keep_named_rooms_off_the_list_and_they_still_work() {
    let relay = Relay::start_with(&["--list-named-rooms=false"]);
    let _players =
        [guest("Ann", "den"), guest("Bo", "den"), JoinRequest::default()].map(|it| seat(&relay, 1, it));
    eventually(vec![json!("public-1")], || names(&relay, ""));
    assert_eq!((names(&relay, "kind=named"), names(&relay, "room=den")), (vec![], vec![json!("den")]));
}
