//! The people whom a private room's owner has kicked out, and who may not come back.

use super::{Member, TextCleaner, names};
use crate::protocol::{CloseCode, Fault};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// Past this many, the oldest ban is forgotten.
const MAX_BANS: usize = 64;

/// Closes the connection of someone who is kicked, and refuses them when they come back.
pub const KICKED: Fault = Fault(CloseCode::Kicked, "the room's maker has sent you out");

#[derive(Default, Serialize, Deserialize)]
pub struct Bans(VecDeque<Ban>);

#[derive(Serialize, Deserialize)]
enum Ban {
    /// A hash of a network address.
    Source(u64),
    /// A name as it was asked for.
    Name(String),
}

impl Bans {
    /// Bans the person who had `name` in the room. `kicked` is who they were, if they were connected.
    ///
    /// The ban is on their address. It is on their name if that address is not known, or if the owner shares it.
    pub fn add(&mut self, name: &str, kicked: Option<&Member>, owner_source: u64) {
        let ban = match kicked {
            None => Ban::Name(name.to_owned()),
            Some(kicked) if kicked.source == owner_source => Ban::Name(kicked.requested_name.clone()),
            Some(kicked) => Ban::Source(kicked.source),
        };
        if self.0.len() == MAX_BANS {
            self.0.pop_front();
        }
        self.0.push_back(ban);
    }

    /// Whether a newcomer from this source, who has typed this name, is banned.
    pub fn bars(&self, typed_name: &str, source: u64, cleaner: TextCleaner) -> bool {
        self.0.iter().any(|ban| match ban {
            Ban::Source(banned) => *banned == source,
            // Every page watches the room without a name while it asks for one, so the empty name is never banned.
            Ban::Name(banned) => !banned.is_empty() && *banned == names::clean(cleaner, typed_name),
        })
    }
}
