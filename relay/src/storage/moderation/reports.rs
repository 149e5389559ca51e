//! A player's complaint about another.

use crate::limits::Network;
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
    /// The reporter's network, whose share of the list this is part of.
    pub network: Option<Network>,
    /// The room's last lines when the report was made.
    pub chat: Vec<QuotedLine>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct QuotedLine {
    pub player: String,
    pub name: String,
    pub text: String,
}
