//! Who a connection's person is, as the driver has established it.

use crate::protocol::PlayerId;
use serde::{Deserialize, Serialize};

/// What the driver vouches for. A room checks no secret, ticket or key itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    /// Their public id.
    pub player: PlayerId,
    /// What their ticket says of them, if they have one.
    pub account: Option<Account>,
    /// Whether they have shown the key to the room's persistent world.
    pub has_world_key: bool,
    /// A hash of their network address. Everyone on one network has the same.
    pub source: u64,
}

/// A player's account on the host's site.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Account {
    /// The site's own id for them. It goes into results, and never to a page.
    pub subject: String,
    /// The name that the site gives them, which they cannot change.
    pub name: String,
    /// Whether they may moderate the room.
    pub is_moderator: bool,
}

impl Identity {
    /// Makes the identity of a guest, who has only their browser's secret.
    pub fn guest(secret: &str, source: u64) -> Self {
        Self { player: PlayerId::of_secret(secret), source, ..Self::default() }
    }

    /// Whether their ticket makes them a moderator.
    pub fn is_moderator(&self) -> bool {
        self.account.as_ref().is_some_and(|account| account.is_moderator)
    }
}
