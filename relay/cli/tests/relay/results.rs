//! The results that a relay posts to a webhook, and a host's own hooks.

use crate::{
    rankings::fall,
    tickets::{SECRET, ticket},
    worlds::DataFolder,
};
use serde_json::{Value, json};
use std::{
    collections::BTreeMap,
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    process::Command,
};
use warpback_core::driver::{JoinRequest, Notice, PlayerId};
use warpback_games::sumo::Sumo;
use warpback_harness::{Relay, TIMEOUT, await_close, binary, eventually};

/// A site's back end, which the test answers for by hand.
struct Receiver(TcpListener);

/// A request that has been read, and not yet answered.
struct Post {
    stream: TcpStream,
    headers: BTreeMap<String, String>,
    body: Value,
}

impl Receiver {
    fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        socket2::SockRef::from(&listener).set_read_timeout(Some(TIMEOUT)).unwrap();
        Self(listener)
    }

    fn relay(&self, data: &DataFolder) -> Relay {
        let url = format!("http://{}/results?token=hunter2", self.0.local_addr().unwrap());
        Relay::start_with(&[
            "--data",
            &data.path(""),
            "--webhook-url",
            &url,
            "--webhook-secret",
            "whsec_c2VjcmV0",
        ])
    }

    fn next(&self) -> Post {
        let mut reader = BufReader::new(self.0.accept().unwrap().0);
        let head = reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
        let headers: BTreeMap<String, String> = head
            .filter_map(|line| line.split_once(": ").map(|(name, value)| (name.into(), value.into())))
            .collect();
        let mut body = vec![0; headers["content-length"].parse().unwrap()];
        reader.read_exact(&mut body).unwrap();
        Post { stream: reader.into_inner(), headers, body: serde_json::from_slice(&body).unwrap() }
    }
}

impl Post {
    fn answer(mut self, status: u16) -> Self {
        write!(
            self.stream,
            "HTTP/1.1 {status} X\r\nconnection: close\r\nlocation: /\r\ncontent-length: 0\r\n\r\n"
        )
        .unwrap();
        self
    }
}

#[test]
fn a_result_is_posted_under_one_id_until_it_is_taken_even_across_a_kill() {
    let (receiver, data) = (Receiver::new(), DataFolder::new());
    let relay = receiver.relay(&data);
    let score = fall(&relay, "Ann", None);
    let first = receiver.next().answer(500);
    let result = &first.body["data"];
    assert_eq!(
        (&first.body["type"], &result["game"], &result["room"]),
        (&json!("match.finished"), &json!("sumo"), &json!("ann"))
    );
    assert_eq!(result["id"], first.headers["webhook-id"]);
    assert_eq!(result["replay"], relay.json("/api/rankings/sumo")["entries"][0]["replay"].as_str().unwrap());
    let player = &result["players"][0];
    assert_eq!(
        (&player["name"], &player["subject"], &player["left"]),
        (&json!("Ann"), &Value::Null, &json!(false))
    );
    assert_eq!(
        (&player["player"], player["score"].as_f64()),
        (&json!(PlayerId::of_secret("Ann").text()), Some(score))
    );
    assert!((1..=8).contains(&player["place"].as_u64().unwrap()));

    assert_eq!(receiver.next().answer(302).body, first.body);
    assert!(relay.log().contains("it answered 500") && !relay.log().contains("hunter2"));
    drop(relay);
    let relay = receiver.relay(&data);
    let last = receiver.next().answer(204);
    assert_eq!((&last.body, &last.headers["webhook-id"]), (&first.body, &first.headers["webhook-id"]));
    eventually((1.0, 0.0), || (relay.metric("results_delivered_total"), relay.metric("results_waiting")));
}

#[test]
fn a_receiver_that_never_answers_holds_up_neither_play_nor_storing_nor_a_stop() {
    let (receiver, data) = (Receiver::new(), DataFolder::new());
    let mut relay = receiver.relay(&data);
    fall(&relay, "Ann", None);
    let _unanswered = receiver.next();
    fall(&relay, "Bo", None);
    let stored =
        || data.sql().query_row("SELECT count(*) FROM deliveries", [], |row| row.get::<_, u32>(0)).unwrap();
    eventually(2, stored);

    let mut under_way = relay.join(Some("late"));
    under_way.assert_alive();
    while under_way.client.state().is_none_or(|state| state.confirmed.tick <= 30) {
        under_way.step(&mut |_| Default::default());
    }
    assert!(relay.interrupt().success());
    assert_eq!(stored(), 2, "a stop ends no run");
}

#[test]
fn a_hosts_hook_refuses_a_join_and_its_callback_is_told_of_a_result() {
    let example = std::path::Path::new(&binary()).with_file_name("examples/hooks");
    let relay =
        Relay::start_from(Command::new(example).args(["--listen", "127.0.0.1:0", "--ticket-secret", SECRET]));
    assert_eq!(
        await_close(&mut relay.join(Some("Members only")).socket),
        (4021, "This room is for members.".into())
    );
    let request = JoinRequest {
        room: Some("members only".into()),
        ticket: Some(ticket(json!({}))),
        ..JoinRequest::default()
    };
    relay.visit::<Sumo>(request).await_welcome();

    let line =
        format!("Bo scored {:.1} in bo as {}", fall(&relay, "Bo", None), PlayerId::of_secret("Bo").text());
    eventually(true, || relay.log().contains(&line));
}

#[test]
fn a_result_is_posted_only_once_the_room_cannot_go_back_to_before_it() {
    let (receiver, data) = (Receiver::new(), DataFolder::new());
    let relay = receiver.relay(&data);
    let score = fall(&relay, "Ann", None);
    let _unanswered = receiver.next();
    drop(relay);

    let request =
        JoinRequest { room: Some("Ann".into()), secret: Some("Ann".into()), ..JoinRequest::default() };
    let relay = receiver.relay(&data);
    let mut ann = relay.visit::<Sumo>(request);
    let ended = ann.play_until(Default::default(), |notice| match notice {
        Notice::GameOver(standing) => Some(standing.score),
        _ => None,
    });
    receiver.next().answer(204);
    ann.client.leave();
    ann.flush();
    eventually((0.0, 0.0), || (relay.metric("rooms{game=\"sumo\"}"), relay.metric("results_waiting")));
    assert_eq!((ended, relay.metric("results_delivered_total")), (score, 1.0));
}
