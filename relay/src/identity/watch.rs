//! The tickets with which the host watches a room from the admin page, however closed that room is.
//!
//! They are signed with a key that is derived from the admin token. So every relay of a cluster takes them, and the token
//! itself never reaches a game's code.

use super::ticket::{Ticket, TicketVerifier};
use crate::system::unix_seconds;
use base64::{Engine, prelude::BASE64_STANDARD};
use jsonwebtoken::{EncodingKey, Header};
use serde_json::json;
use sha2::{Digest, Sha256};

const LIFETIME_SECONDS: i64 = 3600;

pub struct WatchTickets {
    key: EncodingKey,
    verifier: TicketVerifier,
}

impl WatchTickets {
    pub fn new(admin_token: &str) -> anyhow::Result<Self> {
        let secret = BASE64_STANDARD.encode(Sha256::digest(format!("warpback watch\n{admin_token}")));
        Ok(Self {
            verifier: TicketVerifier::new(&secret)?,
            key: EncodingKey::from_secret(secret.as_bytes())?,
        })
    }

    pub fn sign(&self, game: &str, room: &str) -> anyhow::Result<String> {
        let expires_at = unix_seconds() + LIFETIME_SECONDS;
        let claims = json!({
            "sub": "warpback host", "name": "Host", "role": "moderator", "game": game, "room": room, "exp": expires_at
        });
        Ok(jsonwebtoken::encode(&Header::default(), &claims, &self.key)?)
    }

    pub(super) fn verify(&self, ticket: &str) -> Option<Ticket> {
        self.verifier.verify(ticket).ok()
    }
}
