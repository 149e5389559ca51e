//! A client's first message: which game and version it has, and which room it wants.

use super::{
    CloseCode, Fault, MAX_CLIENT_MESSAGE_BYTES, MAX_CREDENTIAL_BYTES, PROTOCOL, PlayerId, decode_exactly,
    take,
};
use crate::api::{Game, LevelSpec, MAX_OPTIONS_BYTES};
use serde::{Deserialize, Serialize};

const MAGIC: [u8; 4] = *b"WARP";

/// The start of a client's first message. A [`JoinRequest`] follows it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Hello {
    magic: [u8; 4],
    protocol: u32,
    /// The client's [`Game::NAME`].
    pub game: String,
    /// The client's [`Game::RULES_VERSION`].
    pub rules: u32,
}

impl Hello {
    /// Makes the hello of a client that is built from `G`.
    pub fn of<G: Game>() -> Self {
        Self { magic: MAGIC, protocol: PROTOCOL, game: G::NAME.into(), rules: G::RULES_VERSION }
    }

    /// Reads a client's first message.
    pub fn parse(mut bytes: &[u8]) -> Result<(Hello, JoinRequest), Fault> {
        let hello = take::<Hello>(&mut bytes).ok().filter(|hello| hello.magic == MAGIC);
        let hello = hello.ok_or(Fault(CloseCode::Malformed, "the first message is not a greeting"))?;
        if hello.protocol != PROTOCOL {
            return Err(Fault(CloseCode::Versions, "the page and the relay speak different protocols"));
        }
        let request = decode_exactly::<JoinRequest>(bytes);
        if bytes.len() > MAX_CLIENT_MESSAGE_BYTES + request.as_ref().map_or(0, JoinRequest::exempt_bytes) {
            return Err(Fault::OVERSIZED);
        }
        Ok((hello, request?))
    }
}

/// Tells one build of a game's rules from another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RulesId {
    /// The game's [`Game::RULES_VERSION`].
    pub version: u32,
    /// The checksum of a fixed match under those rules, if it is known.
    pub fingerprint: Option<u32>,
}

impl RulesId {
    /// Whether nothing that is known of the two says that they differ.
    pub fn may_be(self, other: Self) -> bool {
        self.version == other.version && self.fingerprint.zip(other.fingerprint).is_none_or(|(a, b)| a == b)
    }
}

/// Which room a client wants to join, and how.
///
/// It has no `Debug`, so that its secret, ticket, token and key cannot reach a log.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct JoinRequest {
    /// The room's name or private code. `None` asks matchmaking for a public room.
    pub room: Option<String>,
    /// The room's size, if this request opens it.
    pub seats: Option<u16>,
    /// The person's name as they typed it. The room cleans it.
    pub name: String,
    /// Whether the person only watches, and takes no seat.
    pub spectate: bool,
    /// Whether their runs are kept off the leaderboard, as a load test's are.
    pub unranked: bool,
    /// Whether to make the private room whose code is in `room`, if there is none. A spectator may ask this too, so that
    /// the room is there while its owner is still choosing a name.
    pub opens_private: bool,
    /// The turn timer, if this request opens the room.
    pub turn_seconds: Option<u8>,
    /// The token from an earlier welcome, which takes the same seat back. Until its first welcome a page sends a token
    /// of its own making, so that a second attempt does not seat it twice.
    pub token: Option<String>,
    /// The owner's key to a persistent world.
    pub key: Option<String>,
    /// The level, if this request opens a named room.
    pub level: Option<LevelSpec>,
    /// Whether to ask a room that is already open to change to that level.
    pub chooses_level: bool,
    /// The client's clock in milliseconds, wrapping. The room echoes it for clock sync.
    pub stamp: u16,
    /// The secret that the browser keeps for this relay, from which a guest's id is derived.
    pub secret: Option<String>,
    /// A JWT in which the host's site vouches for the player. It takes the place of the secret and the name.
    pub ticket: Option<String>,
    /// Who owned the private room when this client was last in it. If the request opens the room afresh, because
    /// the relay that had it has died, it is theirs again.
    pub owner: Option<PlayerId>,
    /// The [`RulesId::fingerprint`] of the client's rules, if the site that it came from has said.
    pub fingerprint: Option<u32>,
    /// A random number that stays the same on all of one client's connections. Without it, the client's requests are
    /// not numbered, and none is sent twice.
    pub page: Option<u64>,
    /// The room's options as a query string, if this request opens a room that is not public.
    pub options: String,
}

impl JoinRequest {
    /// Counts the bytes that do not count towards [`MAX_CLIENT_MESSAGE_BYTES`].
    fn exempt_bytes(&self) -> usize {
        let credential =
            |text: &Option<String>| text.as_ref().map_or(0, |text| text.len().min(MAX_CREDENTIAL_BYTES));
        self.level.as_ref().map_or(0, |level| level.source.len())
            + self.options.len().min(MAX_OPTIONS_BYTES)
            + credential(&self.secret)
            + credential(&self.ticket)
    }
}
