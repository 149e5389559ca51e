//! What the host can ask of a room's task, and what the task says of its room.

use crate::{
    identity::Credentials,
    storage::moderation::{QuotedLine, Sanction, Target},
};
use serde::Serialize;
use serde_json::json;
use std::net::IpAddr;
use tokio::sync::oneshot;
use warpback_core::{Seat, driver::ConnectionId};

pub enum Order {
    /// Asks what is going on. Only a view `in_depth` has the chat, and those who have left.
    Describe {
        in_depth: bool,
        answer: oneshot::Sender<RoomView>,
    },
    /// Sends people out, and asks how many sockets that closed.
    Kick(Target, oneshot::Sender<usize>),
    /// Sends every page a service message, and asks how many there are.
    Broadcast(String, oneshot::Sender<usize>),
    /// Sends one page a service message.
    Tell(ConnectionId, String),
    /// There are new sanctions, which may apply to someone in the room, or to the room.
    Enforce,
    /// Starts a new match in the same seats. Unless it is forced, it ends only a match that began under other rules.
    NewMatch {
        is_forced: bool,
    },
    End,
}

pub struct RoomView {
    pub summary: RoomLine,
    pub present: Vec<OnlinePlayer>,
    pub left: Vec<OnlinePlayer>,
    pub chat: Vec<QuotedLine>,
}

/// One room in the admin API.
#[derive(Serialize)]
pub struct RoomLine {
    pub game: String,
    pub room: String,
    pub kind: String,
    pub players: usize,
    pub seats: usize,
    pub spectators: usize,
    /// The time that its ticks take, in percent of one core.
    pub cpu: f64,
    pub opened_by: Option<IpAddr>,
}

/// The person behind one socket in the admin API.
#[derive(Clone, Serialize)]
pub struct OnlinePlayer {
    pub player: String,
    pub name: String,
    pub game: String,
    pub room: String,
    pub address: IpAddr,
    pub seat: Option<Seat>,
    pub since: i64,
    #[serde(rename = "muted")]
    pub is_muted: bool,
    #[serde(rename = "moderator")]
    pub is_moderator: bool,
}

/// Who someone is, as far as a sanction asks.
pub struct Person<'a> {
    pub player: &'a str,
    pub address: IpAddr,
    pub is_moderator: bool,
}

/// Returns when the last of these sanctions ends that apply to someone who is not in a room yet. None applies to the host.
pub fn visitor_sanctioned_until(
    credentials: &Credentials,
    address: IpAddr,
    sanctions: &[Sanction],
) -> Option<i64> {
    let player = &credentials.identity.player.text();
    let person = Person { player, address, is_moderator: credentials.identity.is_moderator() };
    person.sanctioned_until(sanctions).filter(|_| !credentials.is_host)
}

impl Person<'_> {
    /// Returns when the last of these sanctions that apply to them ends. One moderator's does not apply to another.
    pub fn sanctioned_until(&self, sanctions: &[Sanction]) -> Option<i64> {
        let applies = |sanction: &&Sanction| {
            sanction.target.includes(self.player, self.address)
                && (sanction.is_by_host() || !self.is_moderator)
        };
        sanctions.iter().filter(applies).map(|sanction| sanction.until).max()
    }
}

/// A service message that the relay sends a page unasked. `www/wasm.d.ts` has their types.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum PageNotice<'a> {
    Announcement { text: &'a str },
    Muted { until: i64 },
    Blocked { what: &'static str },
    Replay { id: &'a str },
}

impl PageNotice<'_> {
    pub fn encode(&self) -> String {
        json!(self).to_string()
    }
}
