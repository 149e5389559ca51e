//! The admin API of one relay, and what pages ask of it over their sockets. `arcade/admin.rs` has it in a cluster.

mod access;
mod making_rooms;
mod sanctions;
mod service;
mod words;

use serde_json::Value;
use warpback_core::driver::{JoinRequest, Notice, PlayerId};
use warpback_games::sumo::Sumo;
use warpback_harness::{Relay, Visitor};

const BANNED: u16 = 4022;
const ENDED: u16 = 4023;

/// Returns a guest's request for a room. Their name is also their secret.
pub fn guest(name: &str, room: &str) -> JoinRequest {
    JoinRequest {
        name: name.into(),
        secret: Some(name.into()),
        room: Some(room.into()),
        ..JoinRequest::default()
    }
}

pub fn id_of(name: &str) -> String {
    PlayerId::of_secret(name).text()
}

/// Seats a sumo player who comes from 127.0.1.`address`.
pub fn seat(relay: &Relay, address: u8, request: JoinRequest) -> Visitor<Sumo> {
    let mut visitor = relay.visit_on(relay.tcp_from(address), request);
    visitor.await_welcome();
    visitor
}

/// Returns the close code with which a sumo player from that address is turned away, if they are.
fn refusal(relay: &Relay, address: u8, request: JoinRequest) -> Option<u16> {
    relay.visit_on::<Sumo>(relay.tcp_from(address), request).refusal().map(|(code, _)| code)
}

/// Says something, and returns the relay's service message if that has kept the line back.
fn say(visitor: &mut Visitor<Sumo>, text: &str) -> Result<(), Value> {
    visitor.client.chat(text);
    visitor.play_until(Default::default(), |notice| match notice {
        Notice::Chat(line) if line.text == text => Some(Ok(())),
        Notice::Service(message) => Some(Err(serde_json::from_str(&message).unwrap())),
        _ => None,
    })
}

/// Returns one key of each item in a list.
pub fn column(list: &Value, key: &str) -> Vec<Value> {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}
