//! Who may come into a room: its bans, its guest list, and whether it is closed to newcomers.
//!
//! A guest gets a new id by clearing their browser's storage, so a ban on an id alone is easy to get round. A ban on the
//! address, or closing the room, also stops that. Both apply only to *newcomers*, who have not been in the room before,
//! so neither shuts out a friend who reloads.

use super::Identity;
use crate::protocol::{CloseCode, Fault, PlayerId, Role};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// Past this many, the oldest ban is forgotten.
const MAX_BANS: usize = 256;
/// Past this many, whoever joined longest ago counts as a newcomer again.
const MAX_KNOWN: usize = 1024;

/// Closes the connection of someone who is kicked, and refuses them when they come back.
pub const KICKED: Fault = Fault(CloseCode::Kicked, "you have been sent out of this room");
const ADDRESS_BANNED: Fault = Fault(CloseCode::Closed, "this room takes no newcomers from your network");
const CLOSED: Fault = Fault(CloseCode::Closed, "this room is closed to newcomers");
const NOT_INVITED: Fault = Fault(CloseCode::Closed, "this room is for the players on its list");

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Admission {
    /// Whether quick match sends people to the room. It would go on sending them, so such a room never refuses newcomers.
    pub is_public: bool,
    /// Whether the host's site has made the room, so that it is kept while it is empty.
    #[serde(default)]
    pub is_made_by_site: bool,
    /// The only players who may come in, if the host's site has listed them.
    #[serde(default)]
    pub guest_list: Option<Vec<PlayerId>>,
    /// Whether people at different addresses have asked for a room of this size, so that it does not grow for others.
    #[serde(default)]
    pub is_size_agreed: bool,
    is_closed: bool,
    bans: VecDeque<Ban>,
    known: VecDeque<KnownPlayer>,
}

/// Someone who has been in the room. They can be banned even after they have left.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct KnownPlayer {
    pub player: PlayerId,
    pub name: String,
    source: u64,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Ban {
    pub who: KnownPlayer,
    pub includes_address: bool,
    /// The role of whoever made the ban. No lesser role can lift or change it.
    pub by: Role,
}

impl Admission {
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    pub fn set_closed(&mut self, is_closed: bool) {
        self.is_closed = is_closed && !self.is_public;
    }

    pub fn check_ban(&self, identity: &Identity) -> Result<(), Fault> {
        if self.bans.iter().any(|ban| ban.who.player == identity.player) { Err(KICKED) } else { Ok(()) }
    }

    pub fn check(&self, identity: &Identity) -> Result<(), Fault> {
        self.check_ban(identity)?;
        if self.guest_list.as_ref().is_some_and(|guests| !guests.contains(&identity.player)) {
            Err(NOT_INVITED)
        } else if self.known.iter().any(|known| known.player == identity.player) {
            Ok(())
        } else if self.is_closed {
            Err(CLOSED)
        } else if self.bans.iter().any(|ban| ban.includes_address && ban.who.source == identity.source) {
            Err(ADDRESS_BANNED)
        } else {
            Ok(())
        }
    }

    /// Records that someone is in the room under this name.
    pub fn remember(&mut self, identity: &Identity, name: &str) {
        self.known.retain(|known| known.player != identity.player);
        if self.known.len() == MAX_KNOWN {
            self.known.pop_front();
        }
        self.known.push_back(KnownPlayer {
            player: identity.player,
            name: name.into(),
            source: identity.source,
        });
    }

    /// Returns the name under which a player was last in the room.
    pub fn last_name_of(&self, player: PlayerId) -> Option<&str> {
        self.known.iter().find(|known| known.player == player).map(|known| known.name.as_str())
    }

    /// Bans someone who has been in the room. An id that the room does not know is ignored.
    pub fn ban(&mut self, player: PlayerId, includes_address: bool, by: Role) {
        let Some(who) = self.known.iter().find(|known| known.player == player).cloned() else { return };
        self.unban(player, by);
        if self.bans.iter().any(|ban| ban.who.player == player) {
            return;
        }
        if self.bans.len() == MAX_BANS {
            self.bans.pop_front();
        }
        self.bans.push_back(Ban { who, includes_address: includes_address && !self.is_public, by });
    }

    pub fn unban(&mut self, player: PlayerId, by: Role) {
        self.bans.retain(|ban| ban.who.player != player || ban.by > by);
    }

    pub fn bans(&self) -> impl Iterator<Item = &Ban> {
        self.bans.iter()
    }
}
