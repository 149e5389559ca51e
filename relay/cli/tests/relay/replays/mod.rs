//! The replays that a relay keeps, and `warpback replay`.

mod commands;
mod keeping;
#[cfg(target_os = "linux")]
mod space;

use serde_json::Value;
use warpback_core::{
    Stick,
    driver::{JoinRequest, Notice, ReplayFile},
    math::Vec2,
};
use warpback_games::sumo::{Input, Sumo};
use warpback_harness::{Relay, Visitor, json_of};

/// Has a sumo player roll off the platform, and returns the id of the replay that they are told of.
pub fn fall_with_replay(visitor: &mut Visitor<Sumo>) -> String {
    visitor.play_until(Input { stick: Stick::new(Vec2::X), turbo: true }, |notice| match notice {
        Notice::Service(text) => {
            Some(serde_json::from_str::<Value>(&text).unwrap()["id"].as_str()?.to_owned())
        }
        _ => None,
    })
}

fn player(name: &str, room: &str) -> JoinRequest {
    JoinRequest {
        name: name.into(),
        secret: Some(name.into()),
        room: Some(room.into()),
        ..JoinRequest::default()
    }
}

/// Returns the replay that a relay serves under this id, if it serves one.
pub fn fetch(relay: &Relay, id: &str) -> Option<ReplayFile> {
    let (head, body) = relay.get_with(&format!("/api/replays/{id}"), "accept: */*");
    head.contains("200 OK").then(|| ReplayFile::decode(&body).unwrap())
}

/// Returns the replay of each entry of sumo's leaderboard, best first.
pub fn listed(relay: &Relay) -> Vec<Option<String>> {
    let board = relay.json("/api/rankings/sumo");
    board["entries"].as_array().unwrap().iter().map(|entry| Some(entry["replay"].as_str()?.into())).collect()
}

/// Runs `warpback replay verify` on a replay's link, and returns its JSON.
pub fn verify(relay: &Relay, id: &str) -> Value {
    json_of(&["replay", "verify", &format!("http://{}/?replay={id}", relay.address)])
}
