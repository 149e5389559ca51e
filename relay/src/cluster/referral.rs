//! Why a page has come to this relay. A relay that redirects a page says so in the query of the address that it gives.
//!
//! Anyone can forge a referral, so none of them gets a visitor anything that a plain request would not.

use crate::room_names::is_public;

#[derive(Clone, PartialEq)]
pub enum Referral {
    /// The page has come of its own accord.
    None,
    /// The room that the page asks for is on this relay, or is to be opened here.
    Assigned,
    /// A quick match has reserved the page a seat in this public room.
    Matched(String),
    /// The page could not reach the relay that it was redirected to. This is that relay's instance number.
    Bounced(String),
    /// The page's public room is closing or full, so it wants another quick match.
    Rematch,
}

impl Referral {
    pub fn from_query(query: &str) -> Self {
        if let Some(instance) = query.strip_prefix("back=") {
            return Self::Bounced(instance.into());
        }
        match query {
            "sent" => Self::Assigned,
            "anew" => Self::Rematch,
            room if is_public(room) => Self::Matched(room.into()),
            _ => Self::None,
        }
    }

    /// Returns the WebSocket address of a relay with this referral, followed by a space. A *redirect* is a text message
    /// made of such addresses, which the page tries in turn: see `Redirects` in the core.
    pub fn address_at(&self, public_url: &str) -> String {
        let query = match self {
            Self::None => String::new(),
            Self::Assigned => "?sent".into(),
            Self::Bounced(instance) => format!("?back={instance}"),
            Self::Rematch => "?anew".into(),
            Self::Matched(room) => format!("?{room}"),
        };
        format!("{}ws{query} ", public_url.replacen("http", "ws", 1))
    }
}
