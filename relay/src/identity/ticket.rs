//! A ticket is a JWT, signed with HS256, in which the host's site says who a player is.

use crate::{room_names, system::unix_seconds};
use jsonwebtoken::{Algorithm, DecodingKey, Validation, errors::ErrorKind};
use serde::{Deserialize, Serialize};
use warpback_core::driver::{Account, CloseCode, Fault};

/// RFC 7518 asks for a key that is as long as the hash. Anyone who has a ticket can test guesses at a shorter one.
const ADVISED_SECRET_BYTES: usize = 32;
const MAX_SUBJECT_BYTES: usize = 255;

const fn bad(reason: &'static str) -> Fault {
    Fault(CloseCode::BadTicket, reason)
}

pub const EXPIRED: Fault = bad("the ticket has expired");
const OTHER_ROOM: Fault = bad("the ticket is for another room");
const OTHER_GAME: Fault = bad("the ticket is for another game");
const BAD_CLAIMS: Fault = bad("the ticket needs sub and name as text, and exp in seconds since 1970");

/// A ticket whose signature is good.
pub struct Ticket {
    pub account: Account,
    pub scope: Scope,
    pub has_expired: bool,
}

/// The game and the room that a ticket or a sanction is limited to, if it names them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scope {
    pub game: Option<String>,
    pub room: Option<String>,
}

impl Scope {
    pub fn of_room(game: &str, room: &str) -> Self {
        Self { game: Some(game.into()), room: Some(room.into()) }
    }

    pub fn includes(&self, game: &str, room: &str) -> bool {
        self.check(game, Some(room)).is_ok()
    }

    /// Whether every room of `other` is one of these.
    pub fn covers(&self, other: &Self) -> bool {
        (self.game.is_none() || self.game == other.game) && (self.room.is_none() || self.room == other.room)
    }

    pub fn check(&self, game: &str, room: Option<&str>) -> Result<(), Fault> {
        if self.game.as_deref().is_some_and(|own| own != game) {
            Err(OTHER_GAME)
        } else if self.room.is_some() && self.room.as_deref() != room {
            Err(OTHER_ROOM)
        } else {
            Ok(())
        }
    }
}

#[derive(Deserialize)]
struct Claims {
    sub: Subject,
    name: String,
    exp: f64,
    game: Option<String>,
    room: Option<String>,
    role: Option<String>,
}

/// The standard asks for text, but many sites number their users, and some libraries let that through.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum Subject {
    Text(String),
    Number(i64),
}

impl Subject {
    pub fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Number(number) => number.to_string(),
        }
    }
}

pub struct TicketVerifier {
    key: DecodingKey,
    validation: Validation,
}

impl TicketVerifier {
    pub fn new(secret: &str) -> anyhow::Result<Self> {
        anyhow::ensure!(
            !secret.trim().is_empty(),
            "ticket_secret is blank; give a long random text, or leave it out"
        );
        if secret.len() < ADVISED_SECRET_BYTES {
            tracing::warn!(
                "ticket_secret is shorter than {ADVISED_SECRET_BYTES} bytes, so it could be guessed"
            );
        }
        super::hs256::install();
        let mut validation = Validation::new(Algorithm::HS256);
        // An expired ticket is still read, because it can take a seat back.
        validation.validate_exp = false;
        validation.validate_nbf = true;
        Ok(Self { key: DecodingKey::from_secret(secret.as_bytes())?, validation })
    }

    pub fn verify(&self, ticket: &str) -> Result<Ticket, Fault> {
        let decoded = jsonwebtoken::decode::<serde_json::Value>(ticket.trim(), &self.key, &self.validation);
        let claims = decoded.map_err(|error| describe(error.kind()))?.claims;
        let claims: Claims = serde_json::from_value(claims).map_err(|_| BAD_CLAIMS)?;
        let subject = claims.sub.text();
        if !(1..=MAX_SUBJECT_BYTES).contains(&subject.len()) {
            return Err(bad("the ticket's sub must have 1 to 255 bytes"));
        }
        let room = claims.room.as_deref().map(room_names::clean).transpose();
        let room = room.map_err(|_| bad("the ticket's room must have 1 to 32 visible characters"))?;
        Ok(Ticket {
            account: Account {
                subject,
                name: claims.name,
                is_moderator: claims.role.as_deref() == Some("moderator"),
            },
            scope: Scope { game: claims.game, room },
            has_expired: claims.exp <= unix_seconds() as f64,
        })
    }
}

/// The library's own messages may quote the ticket, so none of them is passed on.
fn describe(error: &ErrorKind) -> Fault {
    match error {
        ErrorKind::InvalidSignature => bad("the ticket was not signed with this relay's ticket_secret"),
        ErrorKind::ImmatureSignature => bad("the ticket is not valid yet"),
        ErrorKind::InvalidAudience => bad("the ticket has an aud, so it is meant for another service"),
        ErrorKind::MissingRequiredClaim(_) | ErrorKind::InvalidClaimFormat(_) => BAD_CLAIMS,
        _ => bad("the ticket is not a JWT that is signed with HS256"),
    }
}
