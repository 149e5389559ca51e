//! The list of the cluster's rooms that anyone may see.

use super::{relay_id::url_of, state::ClusterState};
use crate::{
    limits::Network,
    room_names::{is_private, is_public},
};
use serde::Serialize;
use std::{collections::BTreeMap, iter::repeat};

/// One line of `/api/rooms`.
#[derive(Serialize)]
pub struct Listing {
    pub game: String,
    pub room: String,
    pub public: bool,
    /// Whether a quick match could be sent there now.
    pub inviting: bool,
    pub players: u32,
    pub seats: u32,
    pub spectators: u32,
    /// Those that are not the defaults, as a query string.
    #[serde(skip_serializing_if = "String::is_empty")]
    options: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    relay: String,
    #[serde(skip)]
    pub opener: Option<Network>,
}

impl ClusterState {
    /// Lists every room but the private ones, sorted by game and name.
    pub fn list_rooms(&self) -> Vec<Listing> {
        let mut listings = BTreeMap::new();
        for (relay, status) in self.live() {
            for (game, game_status) in &status.games {
                // A relay of the first release does not say who opened its rooms.
                let openers = game_status.openers.iter().copied().chain(repeat(None));
                let rooms = game_status.rooms.iter().zip(openers);
                for ((name, room), opener) in rooms.filter(|((name, _), _)| !is_private(name)) {
                    let listing = Listing {
                        game: game.clone(),
                        room: name.clone(),
                        public: is_public(name),
                        inviting: is_public(name) && status.takes_clients && room.free > 0,
                        players: room.players,
                        seats: room.seats,
                        spectators: room.spectators,
                        options: game_status.options.get(name).cloned().unwrap_or_default(),
                        relay: url_of(relay).into(),
                        opener,
                    };
                    listings.insert((game, name), listing);
                }
            }
        }
        listings.into_values().collect()
    }
}
