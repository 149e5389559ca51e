//! The secrets that take a seat back. A session is stored, so it holds only their hashes.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// A token of a page's own making must be at least as hard to guess as the room's.
const MIN_OWN_BYTES: usize = 32;

/// The hashes of one seat's tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tokens {
    /// The token that the room gave its holder.
    given: Option<TokenHash>,
    /// The token that the page came with, which takes the seat back too. So a page that tries again before it has been
    /// welcomed does not sit down twice.
    own: Option<TokenHash>,
}

/// The first 128 bits of a token's SHA-256.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TokenHash(u64, u64);

impl TokenHash {
    /// Hashes a token.
    pub fn of(token: &str) -> Self {
        let digest = Sha256::digest(token);
        let half = |start: usize| u64::from_be_bytes(std::array::from_fn(|index| digest[start + index]));
        Self(half(0), half(8))
    }
}

impl Tokens {
    pub(super) fn new(given: &str, own: Option<&str>) -> Self {
        let own = own.filter(|token| token.len() >= MIN_OWN_BYTES);
        Self { given: Some(TokenHash::of(given)), own: own.map(TokenHash::of) }
    }

    /// Whether one of the tokens has this hash.
    pub fn include(&self, token: TokenHash) -> bool {
        [self.given, self.own].contains(&Some(token))
    }
}
