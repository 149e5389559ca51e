//! One line of the log of what the host and the moderators have done. This is a stored format, and part of the admin API.

use crate::{identity::Scope, limits::AddressRange, room_names::for_log, system::unix_seconds};
use serde::{Deserialize, Serialize};
use std::net::IpAddr;

/// Whoever has done something.
#[derive(Clone, Serialize, Deserialize)]
pub struct Actor {
    /// This is [`HOST`](super::HOST), or else a player's id.
    pub by: String,
    pub by_name: Option<String>,
    pub from: IpAddr,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Kick,
    Ban,
    Mute,
    Close,
    LiftBan,
    LiftMute,
    LiftClosure,
    Announce,
    RemoveScores,
    DismissReport,
    MakeRoom,
    Watch,
    Restore,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct LogEntry {
    pub at: i64,
    #[serde(flatten)]
    pub actor: Actor,
    pub action: Action,
    #[serde(flatten)]
    pub scope: Scope,
    pub player: Option<String>,
    pub name: Option<String>,
    pub address: Option<AddressRange>,
    pub seconds: Option<i64>,
    /// An announcement, or the reason for a sanction.
    pub text: Option<String>,
    /// The time to which a world was put back.
    pub to: Option<f64>,
}

impl LogEntry {
    pub fn new(actor: &Actor, action: Action, scope: &Scope) -> Self {
        let (player, name, address, seconds, text, to) = Default::default();
        let (actor, scope) = (actor.clone(), scope.clone());
        Self { at: unix_seconds(), actor, action, scope, player, name, address, seconds, text, to }
    }

    /// Writes the entry to the relay's own log, without what people have typed or a private room's code.
    pub(super) fn trace(&self) {
        tracing::info!(
            action = serde_json::json!(self.action).as_str(),
            by = self.actor.by,
            from = %self.actor.from,
            player = self.player,
            address = self.address.map(String::from),
            game = self.scope.game,
            room = self.scope.room.as_deref().map(for_log),
            seconds = self.seconds,
            "admin action"
        );
    }
}
