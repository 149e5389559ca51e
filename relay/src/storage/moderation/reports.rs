//! A player's complaint about another.

use serde::{Deserialize, Serialize};
use std::net::IpAddr;

/// Everything but the `reason` is the relay's own word. This is a stored format, and part of the admin API.
#[derive(Clone, Serialize, Deserialize)]
pub struct Report {
    pub id: String,
    pub at: i64,
    pub game: String,
    pub room: String,
    /// Who is reported.
    pub player: String,
    pub name: String,
    pub address: IpAddr,
    pub reason: String,
    pub reporter: String,
    pub reporter_name: String,
    /// The room's last lines when the report was made.
    pub chat: Vec<ChatLine>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ChatLine {
    pub player: String,
    pub name: String,
    pub text: String,
}
